package lumik;

import bench.Timing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** What Java adds to a filter of 2048x2048 shorts: a call's time, less that which C has clocked. */
public final class Overhead {
    private static final int SIDE = 2048, ROUNDS = 501;
    private static final double GOAL_PERCENT = 2;

    private Overhead() {}

    public static void main(String[] arguments) {
        short[] pixels = new short[SIDE * SIDE];
        Random random = new Random(1);
        for (int i = 0; i < pixels.length; i++)
            pixels[i] = (short)random.nextInt(4096);
        View[] arrays = {View.of(pixels, SIDE, SIDE), View.of(pixels.clone(), SIDE, SIDE)};
        View[] buffers = {direct(pixels), direct(pixels)};
        Filter quickest = Filter.dilate(Footprint.box(3, 3));

        System.out.println("| Filter | In C | Java adds | Share | Goal |");
        // This row is also the warm-up, so it fails nothing.
        row("`dilate` 3x3, arrays, before Java has compiled the call", quickest, arrays);
        boolean met = row("`dilate` 3x3, arrays", quickest, arrays);
        met &= row("`dilate` 3x3, direct buffers", quickest, buffers);
        met &= row("`gaussian`, sigma 2, arrays", Filter.gaussian(2), arrays);
        System.exit(met ? 0 : 1);
    }

    private static View direct(short[] pixels) {
        ByteBuffer buffer =
            ByteBuffer.allocateDirect(2 * pixels.length).order(ByteOrder.nativeOrder());
        buffer.asShortBuffer().put(pixels);
        return View.of(buffer, PixelType.U16, SIDE, SIDE);
    }

    private static boolean row(String name, Filter filter, View[] views) {
        double[] inC = new double[ROUNDS], added = new double[ROUNDS];
        try (Context context = new Context()) {
            Runnable call = () -> filter.apply(context, views[0], views[1]);
            for (int round = 0; round < ROUNDS; round++) {
                double whole = Timing.milliseconds(call);
                inC[round] = 1e3 * context.secondsInC();
                added[round] = whole - inC[round];
            }
        }
        double percent = 100 * Timing.median(added) / Timing.median(inC);
        System.out.printf("| %s | %.2f | %.3f | %.1f%% | %.0f%%%s |%n", name, Timing.median(inC),
                          Timing.median(added), percent, GOAL_PERCENT,
                          percent < GOAL_PERCENT ? "" : ", missed");
        return percent < GOAL_PERCENT;
    }
}
