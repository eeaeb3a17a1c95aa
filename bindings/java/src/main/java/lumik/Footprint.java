package lumik;

import java.util.Arrays;

/** Common footprints. Any other view is one too: its pixels that are not zero take part. */
public final class Footprint {
    private static final int MAX_AREA = 1 << 24; // LUMIK_MAX_KERNEL_AREA

    private Footprint() {}

    /** The pixels with d * d &le; radius * radius. */
    public static View disk(double radius) {
        return ellipsoid(radius, radius);
    }

    public static View ball(double radius) {
        return ellipsoid(radius, radius, radius);
    }

    /** With a radius for each axis, slowest first. */
    public static View ellipsoid(double... radii) {
        double[] own = radii.clone();
        try (Context context = new Context()) {
            byte[] pixels = context.handle.use(address -> Native.ellipsoid(address, own));
            return View.of(pixels, Arrays.stream(own).mapToInt(r -> 2 * (int)r + 1).toArray());
        }
    }

    /** With a length for each axis, slowest first. */
    public static View box(int... shape) {
        double area = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (!(area >= 1 && area <= MAX_AREA))
            throw new IllegalArgumentException("a box of " + Arrays.toString(shape) +
                                               " must have 1 to " + MAX_AREA + " pixels");
        byte[] ones = new byte[(int)area];
        Arrays.fill(ones, (byte)1);
        return View.of(ones, shape);
    }
}
