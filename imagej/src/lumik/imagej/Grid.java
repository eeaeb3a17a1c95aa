package lumik.imagej;

import java.util.Arrays;
import lumik.Columns;

/** Where the pixels of a rendering lie, with the defaults of {@code lumik render}. */
final class Grid {
    static final int MAX_SIDE = 1 << 20; // LUMIK_MAX_RENDER_SIDE
    private static final int FITTED_SIDE = 2048, MAX_FITTED_PIXELS = 1 << 28;

    /** Each is (x, y, z). A size or a pixel is 0 until it is known; z has none without slices. */
    final int[] size = new int[3];
    final double[] pixel = new double[3], origin = new double[3];

    /** The origins start as the place where the image begins. */
    void fit(double[][] positions, Columns.Unit unit, boolean localisations) {
        double[] lowest = {0, 0, Double.POSITIVE_INFINITY}, highest = new double[3];
        measure(positions, lowest, highest);
        // In a plain table, positions that count pixels have the centres on whole numbers.
        boolean centred = pixel[0] == 0 && !localisations && unit.nanometres == 0;
        if (pixel[0] == 0)
            pixel[0] = centred                      ? 1
                       : !localisations             ? fitPixel(highest)
                       : unit.nanometres != 0       ? 20 / unit.nanometres
                       : unit == Columns.Unit.PIXEL ? 0.1
                                                    : fitPixel(highest);
        pixel[1] = pixel[0];
        if (pixel[2] != 0)
            origin[2] = Math.floor(lowest[2] / pixel[2]) * pixel[2];

        double[] needed = {size[0], size[1], pixel[2] == 0 ? 1 : 0};
        for (int axis = 0; axis < 3; axis++) {
            origin[axis] += centred && axis < 2 ? 0 : pixel[axis] / 2;
            if (needed[axis] == 0)
                needed[axis] =
                    Math.max(axis / 2, Math.floor((highest[axis] - edge(axis)) / pixel[axis]) + 1);
        }
        String reach = "the points reach x " + (float)highest[0] + " and y " + (float)highest[1];
        Command.require(needed[0] * needed[1] > 0,
                        reach + ", so none lies in the image; give Left and Top");
        boolean given = size[0] != 0 && size[1] != 0;
        Command.require(
            Math.max(needed[0], Math.max(needed[1], needed[2])) <= MAX_SIDE &&
                needed[0] * needed[1] * needed[2] <=
                    (given ? Stacks.MAX_PIXELS : MAX_FITTED_PIXELS),
            String.format(
                "%s, and the image would have %.0fx%.0fx%.0f pixels; give a larger Pixel size "
                    + "or Thickness, or a smaller Width and Height",
                reach, needed[0], needed[1], needed[2]));
        for (int axis = 0; axis < 3; axis++)
            size[axis] = (int)needed[axis];
    }

    /** Where the first pixel begins. */
    double edge(int axis) {
        return origin[axis] - pixel[axis] / 2;
    }

    private static void measure(double[][] positions, double[] lowest, double[] highest) {
        double[] x = positions[0], y = positions[1], z = positions[2] == null ? x : positions[2];
        Arrays.fill(highest, Double.NEGATIVE_INFINITY);
        for (int i = 0; i < x.length; i++)
            if (Double.isFinite(x[i]) && Double.isFinite(y[i]) && Double.isFinite(z[i])) {
                highest[0] = Math.max(highest[0], x[i]);
                highest[1] = Math.max(highest[1], y[i]);
                highest[2] = Math.max(highest[2], z[i]);
                lowest[2] = Math.min(lowest[2], z[i]);
            }
        Command.require(x.length > 0, "the table has no rows");
        Command.require(Double.isFinite(lowest[2]),
                        "none of the " + x.length + " rows has a position");
    }

    /** The first of 1, 2, 5, 10, 20... and their fractions at which the points fit. */
    private double fitPixel(double[] highest) {
        double smallest = 0;
        for (int axis = 0; axis < 2; axis++)
            smallest = Math.max(smallest, (highest[axis] - origin[axis]) /
                                              ((size[axis] != 0 ? size[axis] : FITTED_SIDE) - 0.5));
        if (smallest < Double.MIN_NORMAL)
            return 1;
        double power = Math.pow(10, Math.floor(Math.log10(smallest)));
        return power * (smallest >= 5 * power ? 10 : smallest >= 2 * power ? 5 : 2);
    }
}
