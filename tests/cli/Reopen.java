import ij.ImagePlus;
import ij.ImageStack;
import ij.io.Opener;
import ij.measure.Calibration;
import ij.process.ImageProcessor;
import ij.process.LUT;
import java.util.Arrays;

/** Prints a line for each file, with all that ImageJ shows of it. */
public final class Reopen {
    private Reopen() {}

    public static void main(String[] paths) {
        for (String path : paths)
            System.out.println(describe(new Opener().openImage(path)));
    }

    private static String describe(ImagePlus image) {
        Calibration scale = image.getCalibration();
        ImageStack stack = image.getStack();
        StringBuilder line = new StringBuilder(Arrays.toString(image.getDimensions()));
        line.append(String.format(" %d bits, %.6g %.6g %.6g %s, %.6g %s", image.getBitDepth(),
                                  scale.pixelWidth, scale.pixelHeight, scale.pixelDepth,
                                  scale.getUnit(), scale.frameInterval, scale.getTimeUnit()));
        for (LUT lut : image.getLuts())
            line.append(String.format(", %x to %x from %g to %g", lut.getRGB(0), lut.getRGB(255),
                                      lut.min, lut.max));
        for (int plane = 1; plane <= stack.getSize(); plane++) {
            ImageProcessor pixels = stack.getProcessor(plane);
            line.append(", " + stack.getShortSliceLabel(plane) + " " +
                        Arrays.deepHashCode(pixels.getFloatArray()));
        }
        return line.toString();
    }
}
