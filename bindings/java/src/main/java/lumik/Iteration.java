package lumik;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Applies a rule to every pixel, again and again, until the image is stable. All pixels step
 * together.
 *
 * <pre>{@code
 * new Iteration("max(u, min(u[0,-1], m))").field("m", mask).apply(context, seeds, out);
 * }</pre>
 */
public final class Iteration {
    private final String rule;
    private final Map<String, View> fields;
    private final Map<String, Double> constants;
    private final Call call;

    /** {@code u} is the image, and offsets are [dy,dx] or [dz,dy,dx]. */
    public Iteration(String rule) {
        this(rule, new LinkedHashMap<>(), new LinkedHashMap<>(), new Call("iterate"));
    }

    private Iteration(String rule, Map<String, View> fields, Map<String, Double> constants,
                      Call call) {
        this.rule = rule;
        this.fields = fields;
        this.constants = constants;
        this.call = call;
    }

    /** A further image, which the rule reads by this name. */
    public Iteration field(String name, View image) {
        return new Iteration(rule, plus(fields, name, image), constants, call);
    }

    /** A number, which the rule reads by this name. */
    public Iteration constant(String name, double value) {
        return new Iteration(rule, fields, plus(constants, name, value), call);
    }

    /** For the fields too; NEAREST by default. */
    public Iteration border(Border border) {
        return with("border", border);
    }

    /** The border CONSTANT, with this value. */
    public Iteration border(double constant) {
        return border(Border.CONSTANT).with("constant", constant);
    }

    /** The residual that is small enough; by default nothing may change. */
    public Iteration tolerance(double residual) {
        return with("tolerance", residual);
    }

    /** MAX by default. */
    public Iteration norm(Convergence.Norm norm) {
        return with("norm", norm);
    }

    /** By default 100,000 more than a problem has pixels. */
    public Iteration maxIterations(long count) {
        return with("max_iterations", count);
    }

    /** Each step is rounded to the type of {@code out}, which may be the image. */
    public Convergence apply(Context context, View image, View out) {
        Call whole =
            call.with("image", image)
                .withOutput("out", out)
                .with("fields", fields.values().toArray())
                .with("constants",
                      View.of(
                          constants.values().stream().mapToDouble(Double::doubleValue).toArray()));
        Handle parsed = new Call("rule_create")
                            .with("rule", rule)
                            .with("fields", fields.keySet().toArray())
                            .with("constants", constants.keySet().toArray())
                            .prepare(context, "a place for the rule");
        try {
            return Convergence.run(context, whole.with("rule", parsed));
        } finally {
            parsed.close();
        }
    }

    private Iteration with(String name, Object value) {
        return new Iteration(rule, fields, constants, call.with(name, value));
    }

    private static <T> Map<String, T> plus(Map<String, T> map, String name, T value) {
        Map<String, T> more = new LinkedHashMap<>(map);
        more.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, name));
        return more;
    }
}
