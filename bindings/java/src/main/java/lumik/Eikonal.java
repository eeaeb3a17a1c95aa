package lumik;

import java.util.Arrays;

/**
 * When a front that moves at a given speed arrives at each pixel. It needs sources: points, a mask
 * or start times.
 */
public final class Eikonal {
    /** All give the same times. */
    public enum Method { FAST_ITERATIVE, FAST_SWEEPING, ROUY_TOURIN }

    private final Call call;

    public Eikonal() {
        this(new Call("eikonal"));
    }

    private Eikonal(Call call) {
        this.call = call;
    }

    /** Sources, each (y, x) or (z, y, x) in pixels. They may lie between pixel centres. */
    public Eikonal points(double[]... points) {
        int axes = points.length == 0 ? 2 : points[0].length;
        if (Arrays.stream(points).anyMatch(point -> point.length != axes))
            throw new IllegalArgumentException("points differ in their number of coordinates");
        double[] rows = Arrays.stream(points).flatMapToDouble(Arrays::stream).toArray();
        return new Eikonal(call.with("points", View.of(rows, points.length, axes)));
    }

    /** When the points start: one time for all, or one for each; 0 by default. */
    public Eikonal delays(double... times) {
        return new Eikonal(call.with("delays", View.ofNumbers(times)));
    }

    /** Its pixels that are not 0 are sources. */
    public Eikonal mask(View mask) {
        return new Eikonal(call.with("mask", mask));
    }

    /** When each pixel starts, and infinity for never. With a mask, only its pixels do. */
    public Eikonal start(View times) {
        return new Eikonal(call.with("start", times));
    }

    /** Its pixels that are not 0 are never entered, like those of speed 0. */
    public Eikonal obstacles(View obstacles) {
        return new Eikonal(call.with("obstacles", obstacles));
    }

    /** From one pixel to the next: one length for all axes, or one for each, slowest first. */
    public Eikonal spacing(double... spacing) {
        return new Eikonal(call.with("spacing", spacing.clone()));
    }

    /** By default FAST_ITERATIVE, or with a tolerance ROUY_TOURIN. */
    public Eikonal method(Method method) {
        return new Eikonal(call.with("method", method));
    }

    /** 1, the default, or 2. */
    public Eikonal order(int order) {
        return new Eikonal(call.with("order", order));
    }

    /** Of one problem; any before them are a batch. By default a point's, or else all. */
    public Eikonal axes(int count) {
        return new Eikonal(call.with("axes", count));
    }

    /** Pixels that are reached later get infinity. */
    public Eikonal limit(double time) {
        return new Eikonal(call.with("limit", time));
    }

    /** Pixels up to this far from a point start at the time of the straight ray. */
    public Eikonal exactStart(int pixels) {
        return new Eikonal(call.with("exact_start", pixels));
    }

    /** An I32 image that gets the source whose front comes first, counted from 1. */
    public Eikonal labels(View labels) {
        return new Eikonal(call.withOutput("labels", labels));
    }

    /** The residual that is small enough, for ROUY_TOURIN. */
    public Eikonal tolerance(double residual) {
        return new Eikonal(call.with("tolerance", residual));
    }

    /** MAX by default. */
    public Eikonal norm(Convergence.Norm norm) {
        return new Eikonal(call.with("norm", norm));
    }

    /** No limit by default: every method ends. */
    public Eikonal maxIterations(long count) {
        return new Eikonal(call.with("max_iterations", count));
    }

    /** {@code out} is F32 or F64. A pixel that the front never reaches gets infinity. */
    public Convergence apply(Context context, View speed, View out) {
        View points = (View)call.get("points", null);
        int axes = (Integer)call.get("axes", points != null ? points.shape[1] : speed.shape.length);
        return Convergence.run(
            context,
            call.with("spacing", spacingZyx(axes)).with("speed", speed).withOutput("out", out));
    }

    /**
     * Follows the times that {@link #apply} gave down from a point to a source. The path has a row
     * of coordinates for each step, and none where the front never came.
     */
    public double[][] quickestPath(Context context, View times, double... point) {
        Call path = new Call("quickest_path")
                        .with("times", times)
                        .with("point", View.ofNumbers(point))
                        .with("spacing", spacingZyx(point.length));
        int axes = point.length;
        // A first pass with no room counts the steps.
        int count = Math.toIntExact(
            path.with("path", View.of(new double[0], 0, axes)).run(context, "result", 2).integer());
        double[] rows = new double[Math.multiplyExact(count, axes)];
        path.with("path", View.of(rows, count, axes)).run(context, "result", 2);
        double[][] steps = new double[count][];
        Arrays.setAll(steps, i -> Arrays.copyOfRange(rows, i * axes, (i + 1) * axes));
        return steps;
    }

    /** The library refuses any other number of axes than 1 to 3. */
    private double[] spacingZyx(int axes) {
        double[] zyx = {1, 1, 1};
        if (axes >= 1 && axes <= zyx.length)
            System.arraycopy(call.perAxis("spacing", axes), 0, zyx, zyx.length - axes, axes);
        return zyx;
    }
}
