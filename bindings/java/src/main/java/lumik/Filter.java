package lumik;

import java.util.Arrays;
import java.util.Objects;

/**
 * A linear filter, a rank filter or morphology, or a chain of them.
 *
 * <p>The rank of the kernel, footprint or sigma says how many trailing axes are filtered; the axes
 * before them are a batch. An option applies to the last step of a chain.
 */
public final class Filter {
    /** Two entries a step: the type of its result or 0, and its call. */
    private final Object[] steps;

    private Filter(Object... steps) {
        this.steps = steps;
    }

    private static Filter of(String operation, String name, View window) {
        return new Filter(0, new Call(operation).with(name, window));
    }

    /** The sum of each pixel's neighbours, weighted by the kernel as it lies. */
    public static Filter correlate(View kernel) {
        return of("correlate", "kernel", kernel);
    }

    /** The same with the kernel turned by half a turn. */
    public static Filter convolve(View kernel) {
        return of("convolve", "kernel", kernel);
    }

    /** A sigma in pixels for each axis, slowest first. A lone one stands for y and x. */
    public static Filter gaussian(double... sigma) {
        return of("gaussian", "sigma",
                  sigma.length == 1 ? View.ofNumbers(sigma[0], sigma[0]) : View.ofNumbers(sigma));
    }

    public static Filter mean(View footprint) {
        return of("mean", "footprint", footprint);
    }

    public static Filter median(View footprint) {
        return of("median", "footprint", footprint);
    }

    /** From 0 for the minimum to 100 for the maximum. */
    public static Filter percentile(View footprint, double percent) {
        return of("percentile", "footprint", footprint).with("percent", percent);
    }

    public static Filter erode(View footprint) {
        return of("erode", "footprint", footprint);
    }

    public static Filter dilate(View footprint) {
        return of("dilate", "footprint", footprint);
    }

    /** The dilation of the erosion. */
    public static Filter opening(View footprint) {
        return of("opening", "footprint", footprint);
    }

    /** The erosion of the dilation. */
    public static Filter closing(View footprint) {
        return of("closing", "footprint", footprint);
    }

    /** The image minus its opening. */
    public static Filter whiteTophat(View footprint) {
        return of("white_tophat", "footprint", footprint);
    }

    /** The closing minus the image. */
    public static Filter blackTophat(View footprint) {
        return of("black_tophat", "footprint", footprint);
    }

    /** The dilation minus the erosion. */
    public static Filter morphologicalGradient(View footprint) {
        return of("morphological_gradient", "footprint", footprint);
    }

    /** By default IGNORE for morphology, else NEAREST. */
    public Filter border(Border border) {
        return with("border", border);
    }

    /** The border CONSTANT, with this value. */
    public Filter border(double constant) {
        return border(Border.CONSTANT).with("constant", constant);
    }

    /** For morphology: heights, of the footprint's shape, that make it grey-valued. */
    public Filter structure(View heights) {
        return with("structure", heights);
    }

    /** The type that this step passes on in a chain; by default that of its input. */
    public Filter type(PixelType type) {
        Object[] changed = steps.clone();
        changed[steps.length - 2] = Objects.requireNonNull(type, "type");
        return new Filter(changed);
    }

    /** A chain, whose pixels go to a GPU once and come back once. */
    public Filter then(Filter next) {
        Object[] joined = Arrays.copyOf(steps, steps.length + next.steps.length);
        System.arraycopy(next.steps, 0, joined, steps.length, next.steps.length);
        return new Filter(joined);
    }

    /**
     * {@code out} has the image's shape and any type; integers are rounded half up and saturated.
     * It may be the image itself, at the cost of a temporary copy.
     */
    public void apply(Context context, View image, View out) {
        boolean plain = steps.length == 2 && !(steps[0] instanceof PixelType);
        Call call = plain ? (Call)steps[1] : new Call("chain").with("steps", steps);
        context.run(call.with("image", image).withOutput("out", out));
    }

    private Filter with(String name, Object value) {
        Object[] changed = steps.clone();
        changed[steps.length - 1] = ((Call)steps[steps.length - 1]).with(name, value);
        return new Filter(changed);
    }
}
