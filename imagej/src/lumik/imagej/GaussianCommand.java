package lumik.imagej;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.function.Supplier;
import lumik.Filter;

final class GaussianCommand extends FilterCommand {
    private static final int MAX_SIGMA = 4096; // LUMIK_MAX_SIGMA

    GaussianCommand(boolean volumes) {
        super(volumes);
    }

    @Override
    Supplier<Operation> ask(Form form, ImagePlus image) {
        Supplier<double[]> sigma = Lengths.ask(form, image, volumes, "Sigma", MAX_SIGMA);
        return () -> {
            int[] reach = Arrays.stream(sigma.get()).mapToInt(s -> (int)(4 * s + 0.5)).toArray();
            return new Operation(reach, Filter.gaussian(sigma.get()));
        };
    }
}
