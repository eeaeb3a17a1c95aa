package bench;

import ij.IJ;
import ij.ImageJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.Prefs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Times the plugin's commands beside ImageJ's own, from within ImageJ, on a 16-bit stack. Arguments
 * such as "Median" or "Median-7" choose cases. It fails if a result differs or a goal is missed.
 */
public final class Plugin {
    private static final int SIDE = 2048, MAX_ROUNDS = 9;
    private static final double PATIENCE_MILLISECONDS = 6000; // for each contender
    private static final int[] RADII = {2, 7, 25};

    private Plugin() {}

    public static void main(String[] cases) {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism",
                           "" + (Runtime.getRuntime().availableProcessors() - 1));
        new ImageJ(ImageJ.EMBEDDED);
        Prefs.setThreads(Runtime.getRuntime().availableProcessors());
        System.out.printf("ImageJ %s, Java %s, %d threads; milliseconds a slice%n", IJ.getVersion(),
                          System.getProperty("java.version"), Prefs.getThreads());
        System.out.println("| Command | Radius | Lumik | ImageJ | Plain Java | Ratio | Goal |");
        List<String> chosen = Arrays.asList(cases);
        boolean met = true;
        for (String command : new String[] {"Maximum", "Convolve", "Median"})
            for (int radius : RADII)
                if (chosen.isEmpty() || chosen.contains(command) ||
                    chosen.contains(command + "-" + radius))
                    met &= row(command, radius);
        System.exit(met ? 0 : 1);
    }

    /** Blobs with shot noise, as from a 12-bit camera. ImageJ's times depend on the content. */
    private static ImagePlus cells(int slices) {
        Random random = new Random(1);
        ImageStack stack = new ImageStack(SIDE, SIDE);
        for (int z = 0; z < slices; z++) {
            short[] pixels = new short[SIDE * SIDE];
            for (int i = 0; i < pixels.length; i++) {
                double wave = Math.sin(i % SIDE / 17.0 + z) * Math.sin(i / SIDE / 23.0);
                double light = 200 + 3000 * Math.max(0, wave) * wave;
                pixels[i] = (short)(light + Math.sqrt(light) * random.nextGaussian());
            }
            stack.addSlice(null, pixels);
        }
        return new ImagePlus("cells", stack);
    }

    private static boolean row(String command, int radius) {
        int width = 2 * radius + 1;
        // Random weights, so that the kernel does not separate.
        int[] weights = new Random(1).ints(width * width, 1, 10).toArray();
        String options = "radius=" + radius +
                         " text1=" + Arrays.toString(weights).replace(",", "") +
                         " normalize stack";
        List<Consumer<ImagePlus>> contenders = new ArrayList<>();
        contenders.add(image -> IJ.run(image, "Lumik " + command + "...", options + " device=cpu"));
        contenders.add(image -> IJ.run(image, command + "...", options));
        if (!command.equals("Median"))
            contenders.add(image -> {
                for (int z = 1; z <= image.getStackSize(); z++) {
                    short[] pixels = (short[])image.getStack().getPixels(z);
                    if (command.equals("Maximum"))
                        PlainJava.dilate(pixels, SIDE, radius);
                    else
                        PlainJava.convolve(pixels, SIDE, radius, weights);
                }
            });

        // ImageJ gives each thread whole slices. At the largest radius one takes it many seconds.
        int slices = Prefs.getThreads() * (radius > 10 ? 1 : 8);
        double[] times = race(contenders, cells(slices), command.equals("Convolve") ? 1 : 0);
        double ratio = times[1] / times[0], goal = command.equals("Median") ? 10 : 20;
        System.out.printf("| %s | %d | %.1f | %.0f | %s | %.1f | %.0f%s |%n", command, radius,
                          times[0], times[1],
                          times.length > 2 ? String.format("%.0f", times[2]) : "", ratio, goal,
                          ratio >= goal ? "" : ", missed");
        return ratio >= goal;
    }

    /** They take turns. Gives each one's median time a slice. */
    private static double[] race(List<Consumer<ImagePlus>> contenders, ImagePlus source,
                                 int tolerance) {
        double[][] times = new double[contenders.size()][0];
        ImagePlus first = null;
        for (int round = 0; round < MAX_ROUNDS; round++)
            for (int i = 0; i < times.length; i++) {
                if (Arrays.stream(times[i]).sum() > PATIENCE_MILLISECONDS)
                    continue;
                ImagePlus image = source.duplicate();
                Consumer<ImagePlus> contender = contenders.get(i);
                times[i] = Arrays.copyOf(times[i], round + 1);
                times[i][round] = Timing.milliseconds(() -> contender.accept(image));
                first = first == null ? image : first;
                if (round == 0)
                    check(first, image, tolerance);
            }
        return Arrays.stream(times)
            .mapToDouble(each -> Timing.median(each) / source.getStackSize())
            .toArray();
    }

    private static void check(ImagePlus expected, ImagePlus actual, int tolerance) {
        for (int z = 1; z <= expected.getStackSize(); z++) {
            short[] a = (short[])expected.getStack().getPixels(z),
                    b = (short[])actual.getStack().getPixels(z);
            for (int i = 0; i < a.length; i++)
                if (Math.abs(a[i] - b[i]) > tolerance) {
                    System.err.println("the results differ at pixel " + i + " of slice " + z);
                    System.exit(1);
                }
        }
    }
}
