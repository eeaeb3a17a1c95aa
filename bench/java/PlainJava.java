package bench;

import java.util.stream.IntStream;

/** Filters as a Java programmer would write them: rows in parallel, and inner loops along x. */
final class PlainJava {
    private PlainJava() {}

    /** With ImageJ's disk. */
    static void dilate(short[] pixels, int side, int radius) {
        int[] padded = pad(pixels, side, radius);
        IntStream.range(0, side).parallel().forEach(y -> {
            int[] row = new int[side];
            for (int dy = -radius; dy <= radius; dy++) {
                int half = (int)Math.sqrt(radius * radius + 1 - dy * dy);
                for (int dx = -half; dx <= half; dx++) {
                    int start = (y + radius + dy) * (side + 2 * radius) + radius + dx;
                    for (int x = 0; x < side; x++)
                        row[x] = Math.max(row[x], padded[start + x]);
                }
            }
            for (int x = 0; x < side; x++)
                pixels[y * side + x] = (short)row[x];
        });
    }

    /** The weights are positive, and are divided by their sum. */
    static void convolve(short[] pixels, int side, int radius, int[] weights) {
        int[] padded = pad(pixels, side, radius);
        int width = 2 * radius + 1;
        float total = IntStream.of(weights).sum();
        IntStream.range(0, side).parallel().forEach(y -> {
            float[] row = new float[side];
            for (int tap = 0; tap < weights.length; tap++) {
                int start = (y + tap / width) * (side + 2 * radius) + tap % width;
                float weight = weights[tap] / total;
                for (int x = 0; x < side; x++)
                    row[x] += weight * padded[start + x];
            }
            for (int x = 0; x < side; x++)
                pixels[y * side + x] = (short)(row[x] + 0.5f);
        });
    }

    private static int[] pad(short[] pixels, int side, int radius) {
        int wide = side + 2 * radius;
        int[] padded = new int[wide * wide];
        IntStream.range(0, wide).parallel().forEach(y -> {
            int from = Math.max(0, Math.min(y - radius, side - 1)) * side;
            for (int x = 0; x < wide; x++)
                padded[y * wide + x] =
                    pixels[from + Math.max(0, Math.min(x - radius, side - 1))] & 0xffff;
        });
        return padded;
    }
}
