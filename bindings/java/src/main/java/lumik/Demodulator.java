package lumik;

/** A {@link Demodulation} that is set up for a camera. Threads can share one. */
public final class Demodulator implements AutoCloseable {
    private final Handle handle;
    private final Call call;

    Demodulator(Handle handle) {
        this.handle = handle;
        call = new Call("demodulator_run").with("demodulator", handle);
    }

    /** As {@link Demodulation#apply(Context, View, View...)}. */
    public Averages apply(Context context, View stack, View... outs) {
        return Demodulation.run(context, call.with("frames", stack), outs);
    }

    /** The same for frames that lie apart. */
    public Averages apply(Context context, View[] frames, View... outs) {
        return Demodulation.run(context, call.with("frames", Demodulation.apart(frames)), outs);
    }

    @Override
    public void close() {
        handle.close();
    }
}
