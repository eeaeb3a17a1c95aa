package lumik.imagej;

import lumik.Footprint;
import lumik.View;

/** Footprints that the library does not make. */
final class Shapes {
    interface Membership {
        boolean holds(int dz, int dy, int dx);
    }

    private Shapes() {}

    /** {@code reach} is (y, x) or (z, y, x). */
    static View draw(int[] reach, Membership shape) {
        int[] sides = box(reach).shape();
        int axes = reach.length, rz = axes == 3 ? reach[0] : 0, i = 0;
        int ry = reach[axes - 2], rx = reach[axes - 1];
        byte[] pixels = new byte[(2 * rz + 1) * (2 * ry + 1) * (2 * rx + 1)];
        for (int dz = -rz; dz <= rz; dz++)
            for (int dy = -ry; dy <= ry; dy++)
                for (int dx = -rx; dx <= rx; dx++)
                    pixels[i++] = (byte)(shape.holds(dz, dy, dx) ? 1 : 0);
        return View.of(pixels, sides);
    }

    /** Refuses one that is too large. */
    static View box(int... reach) {
        int[] sides = new int[reach.length];
        for (int axis = 0; axis < sides.length; axis++)
            sides[axis] = 2 * reach[axis] + 1;
        return Footprint.box(sides);
    }
}
