package lumik;

/**
 * How an iteration ended. Stopping at the most iterations allowed is no error, so look at {@link
 * #converged}. Of a batch, each field tells of the problem that did worst.
 */
public final class Convergence {
    /** How the changes that one iteration makes become one number, the residual. */
    public enum Norm { MAX, RMS }

    public final long iterations;
    /** Of the last iteration. */
    public final double residual;
    public final boolean converged;

    private Convergence(Results results) {
        iterations = results.integer();
        residual = results.real();
        converged = results.integer() != 0;
    }

    static Convergence run(Context context, Call call) {
        return new Convergence(call.run(context, "convergence", 3));
    }
}
