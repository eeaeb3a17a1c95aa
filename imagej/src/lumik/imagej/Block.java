package lumik.imagej;

import ij.ImagePlus;
import java.awt.Rectangle;
import java.lang.reflect.Array;
import lumik.View;

/**
 * A rectangle of some planes of an image, in one array, and room for what a filter makes of it. The
 * image changes only in {@link #store}, so a failure leaves it as it was.
 */
final class Block {
    final int[] planes;
    final Object input, output;
    private final ImagePlus image;
    private final Rectangle region;
    private final int[] shape;

    /** {@code spare} is null, or the output of an earlier block that has been stored. */
    Block(ImagePlus image, int[] planes, boolean isVolume, Rectangle region, Object spare) {
        this.image = image;
        this.planes = planes;
        this.region = region;
        shape = isVolume ? new int[] {planes.length, region.height, region.width}
                         : new int[] {region.height, region.width};
        input = gather(image, planes);
        output = spare != null ? spare : another();
    }

    View view(Object pixels) {
        return Stacks.view(pixels, shape);
    }

    /** An array like the input. */
    Object another() {
        return Stacks.allocate(input, Array.getLength(input));
    }

    /** The same rectangle of other planes. */
    Object gather(ImagePlus from, int[] which) {
        Object first = pixelsOf(from, which[0]);
        int width = from.getWidth(), at = 0;
        if (which.length == 1 && region.width == width && region.height == from.getHeight())
            return first;
        Object all = Stacks.allocate(first, (double)which.length * region.height * region.width);
        for (int plane : which) {
            Object pixels = pixelsOf(from, plane);
            for (int y = region.y; y < region.y + region.height; y++, at += region.width)
                System.arraycopy(pixels, y * width + region.x, all, at, region.width);
        }
        return all;
    }

    /** Writes what lies in the selection. {@code mask} is null for all of its bounds. */
    void store(Rectangle bounds, byte[] mask) {
        for (int z = 0; z < planes.length; z++)
            store(z, bounds, mask);
    }

    void store(int z, Rectangle bounds, byte[] mask) {
        Object pixels = pixelsOf(image, planes[z]);
        for (int y = 0; y < bounds.height; y++) {
            int from =
                (z * region.height + bounds.y - region.y + y) * region.width + bounds.x - region.x;
            int to = (bounds.y + y) * image.getWidth() + bounds.x, row = y * bounds.width;
            for (int start = 0, end; start < bounds.width; start = end + 1) {
                end = mask == null ? bounds.width : start;
                while (end < bounds.width && mask[row + end] != 0)
                    end++;
                copy(from + start, pixels, to + start, end - start);
            }
        }
    }

    /** A virtual stack would read the shown plane anew, without the changes made to it. */
    private static Object pixelsOf(ImagePlus image, int plane) {
        return plane == image.getCurrentSlice() ? image.getProcessor().getPixels()
                                                : image.getStack().getPixels(plane);
    }

    private void copy(int from, Object pixels, int to, int count) {
        if (pixels instanceof int[]) { // the byte above the colours stays
            int[] colours = (int[])output, target = (int[])pixels;
            for (int i = 0; i < count; i++)
                target[to + i] = target[to + i] & 0xff000000 | colours[from + i] & 0xffffff;
        } else {
            System.arraycopy(output, from, pixels, to, count);
        }
    }
}
