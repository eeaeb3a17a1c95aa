package lumik.imagej;

import ij.util.Tools;
import java.util.ArrayList;
import java.util.List;

/** The weights of Convolve, from its text. */
final class Kernel {
    final int rows, columns;
    final float[] weights;

    /** As in ImageJ, a macro may give a square kernel on one line. */
    Kernel(String text, boolean inMacro) {
        List<String[]> lines = new ArrayList<>();
        for (String line : text.split("\\R"))
            if (!line.trim().isEmpty())
                lines.add(line.trim().split("\\s+"));
        Command.require(!lines.isEmpty(), "the kernel is empty");
        int width = lines.get(0).length, side = (int)Math.sqrt(width);
        boolean folded = inMacro && !text.contains("\n") && lines.size() == 1;
        Command.require(!folded || side * side == width,
                        "a kernel on one line must be square, but this one has " + width +
                            " weights; end each row with \\n");
        rows = folded ? side : lines.size();
        columns = folded ? side : width;

        for (int y = 0; y < lines.size(); y++)
            Command.require(lines.get(y).length == width,
                            "row " + (y + 1) + " of the kernel has " + lines.get(y).length +
                                " weights, but the first has " + width);
        weights = new float[rows * columns];
        for (int i = 0; i < weights.length; i++) {
            String word = lines.get(i / width)[i % width];
            weights[i] = (float)Tools.parseDouble(word);
            if (!Float.isFinite(weights[i]))
                throw new IllegalArgumentException("'" + word + "' in the kernel is not a number");
        }
        Command.require(rows % 2 == 1 && columns % 2 == 1,
                        "the kernel is " + columns + "x" + rows + ", but its sides must be odd");
    }

    /** Each divided by their sum, unless that is 0. */
    double[] scaled(boolean normalize) {
        double sum = 0;
        for (float weight : weights)
            sum += weight;
        double[] scaled = new double[weights.length];
        for (int i = 0; i < scaled.length; i++)
            scaled[i] = normalize && sum != 0 ? weights[i] / sum : weights[i];
        return scaled;
    }
}
