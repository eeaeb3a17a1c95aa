package lumik.imagej;

import ij.IJ;
import ij.ImagePlus;
import ij.io.OpenDialog;
import ij.io.SaveDialog;
import ij.plugin.frame.Recorder;
import java.awt.Button;
import java.awt.Panel;
import java.awt.TextArea;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.function.Supplier;
import lumik.Context;
import lumik.Filter;
import lumik.Footprint;
import lumik.PixelType;
import lumik.View;

/** ImageJ's Convolve, which does not flip its kernel. */
final class ConvolveCommand extends FilterCommand {
    private static final String USUAL = "-1 -1 -1 -1 -1\n-1 -1 -1 -1 -1\n-1 -1 24 -1 -1\n"
                                        + "-1 -1 -1 -1 -1\n-1 -1 -1 -1 -1\n";

    ConvolveCommand() {
        super(false);
    }

    @Override
    Supplier<Operation> ask(Form form, ImagePlus image) {
        Supplier<String> text = form.lines(USUAL);
        if (!form.inMacro)
            form.dialog.addPanel(fileButtons(form));
        Supplier<Boolean> normalize = form.check("Normalize Kernel", true);
        return () -> {
            Kernel kernel = new Kernel(text.get(), form.inMacro);
            double[] weights = kernel.scaled(normalize.get());
            Filter plain = Filter.correlate(View.of(weights, kernel.rows, kernel.columns));
            // A result of I32 is summed in doubles. The second step saturates it.
            Filter filter = floatsSuffice(weights, image.getBitDepth())
                                ? plain
                                : plain.type(PixelType.I32).then(Filter.erode(Footprint.box(1, 1)));
            int[] reach = {kernel.rows / 2, kernel.columns / 2};
            return new Operation(reach, (context, block) -> {
                Operation.apply(filter, context, block, block.output);
                if (block.input instanceof float[])
                    spoilUnderZeros(kernel, context, block);
            });
        };
    }

    @Override
    boolean resetsDisplayRange(ImagePlus image) {
        return image.getRoi() == null;
    }

    /** Whether sums in floats are sure to be within one count: each term may round by 2^-24. */
    private static boolean floatsSuffice(double[] weights, int bitDepth) {
        double largest =
            Arrays.stream(weights).map(Math::abs).sum() * (bitDepth == 16 ? 65535 : 255);
        boolean exact = Arrays.stream(weights).allMatch(weight -> weight == Math.rint(weight));
        long terms = Arrays.stream(weights).filter(weight -> weight != 0).count();
        return bitDepth == 32 || largest * (exact ? 1 : terms + 6) < 0x1p24;
    }

    /** The library leaves out weights of 0. ImageJ makes NaN of them, times NaN or infinity. */
    private static void spoilUnderZeros(Kernel kernel, Context context, Block block) {
        float[] pixels = (float[])block.input, results = (float[])block.output;
        byte[] zeros = new byte[kernel.weights.length];
        boolean anyZero = false;
        for (int i = 0; i < zeros.length; i++) {
            zeros[i] = (byte)(kernel.weights[i] == 0 ? 1 : 0);
            anyZero |= zeros[i] == 1;
        }
        int first = anyZero ? 0 : pixels.length;
        while (first < pixels.length && Float.isFinite(pixels[first]))
            first++;
        if (first == pixels.length)
            return;
        float[] products = (float[])block.another();
        for (int i = 0; i < pixels.length; i++)
            products[i] = pixels[i] * 0;
        Filter.correlate(View.of(zeros, kernel.rows, kernel.columns))
            .apply(context, block.view(products), block.view(products));
        for (int i = 0; i < results.length; i++)
            results[i] += products[i];
    }

    private static Panel fileButtons(Form form) {
        Panel panel = new Panel();
        for (boolean opens : new boolean[] {true, false}) {
            Button button = new Button(opens ? "Open..." : "Save...");
            button.addActionListener(event -> {
                Recorder.disablePathRecording();
                try {
                    if (opens)
                        open(form.dialog.getTextArea1());
                    else
                        save(form.dialog.getTextArea1());
                } catch (IOException e) {
                    IJ.showMessage(form.title, e.toString());
                }
            });
            panel.add(button);
        }
        return panel;
    }

    private static void open(TextArea area) throws IOException {
        String path = new OpenDialog("Open Kernel", "").getPath();
        if (path != null)
            area.setText(
                String.join("\n", Files.readAllLines(Paths.get(path))).replace("\ufeff", ""));
    }

    private static void save(TextArea area) throws IOException {
        SaveDialog dialog = new SaveDialog("Save Kernel", "kernel", ".txt");
        if (dialog.getFileName() != null)
            Files.write(Paths.get(dialog.getDirectory(), dialog.getFileName()),
                        (area.getText().trim() + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
