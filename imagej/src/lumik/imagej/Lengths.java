package lumik.imagej;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.util.function.Supplier;

/** The fields for a radius or a sigma: one in 2-D, and x, y and z in 3-D, as ImageJ has them. */
final class Lengths {
    private Lengths() {}

    /** The lengths are in pixels, slowest axis first. */
    static Supplier<double[]> ask(Form form, ImagePlus image, boolean volumes, String name,
                                  int maxPixels) {
        String lower = " " + Character.toLowerCase(name.charAt(0)) + name.substring(1);
        Supplier<Double> x = field(form, volumes ? "X" + lower : name);
        Supplier<Double> y = volumes ? field(form, "Y" + lower) : x;
        Supplier<Double> z = volumes ? field(form, "Z" + lower) : null;
        Calibration calibration = image.getCalibration();
        Supplier<Boolean> scaled =
            calibration.scaled()
                ? form.check("Scaled Units (" + calibration.getUnits() + ")", false)
                : () -> false;
        return () -> {
            double[] lengths = volumes ? new double[] {z.get(), y.get(), x.get()}
                                       : new double[] {y.get(), x.get()};
            double[] spacing = Stacks.spacing(image, volumes);
            for (int axis = 0; axis < lengths.length; axis++) {
                // As a float, 0.6 over 0.2 is the 3 that was meant.
                if (scaled.get())
                    lengths[axis] = (float)(lengths[axis] / spacing[axis]);
                Command.require(lengths[axis] <= maxPixels,
                                name + " must be at most " + maxPixels + " pixels");
            }
            return lengths;
        };
    }

    private static Supplier<Double> field(Form form, String label) {
        return form.number(label, 2, "", 0, Double.MAX_VALUE);
    }
}
