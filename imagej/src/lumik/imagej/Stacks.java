package lumik.imagej;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.Macro;
import ij.WindowManager;
import ij.measure.Calibration;
import ij.plugin.filter.PlugInFilter;
import ij.process.ByteProcessor;
import ij.process.ColorProcessor;
import ij.process.ImageProcessor;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lumik.View;

/** Between ImageJ's stacks, whose planes count from 1, and lumik's views. */
final class Stacks {
    /** The longest array that every Java allows. */
    static final int MAX_PIXELS = Integer.MAX_VALUE - 8;

    /** In the order of a hyperstack's position. */
    enum Axis {
        CHANNELS,
        SLICES,
        FRAMES;

        int length(ImagePlus image) {
            return image.getDimensions()[2 + ordinal()];
        }

        /** The planes along this axis that pass through one. */
        int[] through(ImagePlus image, int plane) {
            int[] at = image.convertIndexToPosition(plane), planes = new int[length(image)];
            for (int i = 0; i < planes.length; i++) {
                at[ordinal()] = i + 1;
                planes[i] = image.getStackIndex(at[0], at[1], at[2]);
            }
            return planes;
        }

        /** Every such run of planes. */
        List<int[]> runs(ImagePlus image) {
            List<int[]> runs = new ArrayList<>();
            for (int plane = 1; plane <= image.getStackSize(); plane++)
                if (image.convertIndexToPosition(plane)[ordinal()] == 1)
                    runs.add(through(image, plane));
            return runs;
        }
    }

    private Stacks() {}

    static List<int[]> volumes(ImagePlus image) {
        Command.require(image.getNSlices() > 1,
                        "this command needs a stack with slices in z; see Image > Properties");
        return Axis.SLICES.runs(image);
    }

    /** Asks "Process all images?" as ImageJ does. Gives each plane to do; none after Cancel. */
    static List<int[]> askForPlanes(ImagePlus image, int flags) {
        // ImageJ would also find the words "stack" and "slice" within a value, such as a title.
        String options = Macro.getOptions();
        if (options != null)
            Macro.setOptions(
                options.replaceAll("=(\\[[^\\[\\]]*+(\\[[^\\]]*+][^\\[\\]]*+)*+]|\\S*)", "="));
        int answer = IJ.setupDialog(image, flags);
        if (options != null)
            Macro.setOptions(options);

        IntStream planes = (answer & PlugInFilter.DONE) != 0 ? IntStream.empty()
                           : (answer & PlugInFilter.DOES_STACKS) != 0
                               ? IntStream.rangeClosed(1, image.getStackSize())
                               : IntStream.of(image.getCurrentSlice());
        List<int[]> each = new ArrayList<>();
        planes.forEach(plane -> each.add(new int[] {plane}));
        return each;
    }

    /** The pixels of an ImageProcessor. RGB has a first axis for its colours. */
    static View view(Object pixels, int... shape) {
        return pixels instanceof byte[] ? View.of((byte[])pixels, shape)
        : pixels instanceof short[]     ? View.of((short[])pixels, shape)
        : pixels instanceof float[]     ? View.of((float[])pixels, shape)
                                        : View.ofRgb((int[])pixels, shape);
    }

    /** A plane as ImageJ measures it: through any calibration function, and RGB as brightness. */
    static Object measured(ImagePlus image, int plane) {
        ImageProcessor pixels = image.getStack().getProcessor(plane);
        if (pixels instanceof ColorProcessor)
            return pixels.convertToByte(false).getPixels();
        if (!image.getCalibration().calibrated())
            return pixels.getPixels();
        pixels.setCalibrationTable(image.getCalibration().getCTable());
        return pixels.convertToFloat().getPixels();
    }

    static View measuredView(ImagePlus image, int plane) {
        return view(measured(image, plane), image.getHeight(), image.getWidth());
    }

    /** A plane that is 1 within the image's selection, which is an area. */
    static byte[] selected(ImagePlus image) {
        ByteProcessor plane = new ByteProcessor(image.getWidth(), image.getHeight());
        plane.setValue(1);
        plane.fill(image.getRoi());
        return (byte[])plane.getPixels();
    }

    /** An array of the same type. */
    static Object allocate(Object like, double pixels) {
        Command.require(pixels <= MAX_PIXELS, "a volume of " + Form.plain(pixels) +
                                                  " pixels is past the limit of " + MAX_PIXELS);
        return Array.newInstance(like.getClass().getComponentType(), (int)pixels);
    }

    /** A new image on the grid of another, whose values mean something else. */
    static ImagePlus derive(ImagePlus source, String what, ImageStack planes, int[] dimensions) {
        ImagePlus image =
            new ImagePlus(WindowManager.makeUniqueName(what + " of " + source.getTitle()), planes);
        Calibration calibration = source.getCalibration().copy();
        calibration.disableDensityCalibration();
        image.setCalibration(calibration);
        image.setDimensions(dimensions[0], dimensions[1], dimensions[2]);
        image.setOpenAsHyperStack(source.isHyperStack());
        image.resetDisplayRange();
        return image;
    }

    /** From one pixel to the next: (y, x) or (z, y, x). */
    static double[] spacing(ImagePlus image, boolean volumes) {
        Calibration calibration = image.getCalibration();
        double y = Math.abs(calibration.pixelHeight), x = Math.abs(calibration.pixelWidth);
        return volumes ? new double[] {Math.abs(calibration.pixelDepth), y, x}
                       : new double[] {y, x};
    }

    static int[] dimensions(ImagePlus image) {
        return new int[] {image.getNChannels(), image.getNSlices(), image.getNFrames()};
    }
}
