package lumik;

/**
 * Says where work runs, and keeps scratch memory from call to call.
 *
 * <p>Calls with one context take turns; any number of contexts work at once. {@link #progress},
 * {@link #cancel} and {@link #close} do not wait for a running call.
 */
public final class Context implements AutoCloseable {
    final Handle handle;

    /**
     * A context for the CPU, with a thread for each core.
     *
     * @throws UnsatisfiedLinkError where {@link Library#problem} is not empty
     */
    public Context() {
        Library.require();
        handle = new Handle("context", Native.createContext());
    }

    public Context setDevice(Device device) {
        return set(Native.DEVICE, device.ordinal() + 1);
    }

    /** At most this many threads; 0 for the default. Results are the same for any count. */
    public Context setThreads(int threads) {
        return set(Native.THREADS, threads);
    }

    /** Chooses the GPU by its CUDA index, which is checked when the GPU is first needed. */
    public Context setGpu(int index) {
        return set(Native.GPU, index);
    }

    /** The most bytes of scratch to hold on the GPU; 0 for all there are. */
    public Context setGpuMemory(long bytes) {
        return set(Native.GPU_MEMORY, bytes);
    }

    public int threads() {
        return get(Native.THREADS);
    }

    /** 0 where there is no GPU, no driver, or no CUDA in this build. */
    public int gpuCount() {
        return get(Native.GPU_COUNT);
    }

    /** Where the latest call ran: CPU or CUDA, or null before the first. */
    public Device lastDevice() {
        int device = get(Native.LAST_DEVICE);
        return device == 0 ? null : Device.values()[device - 1];
    }

    /** Why it ran there, in words. */
    public synchronized String deviceReason() {
        return Native.text(handle.use(Native::deviceReason));
    }

    /** How far the running call is, from 0 to 1. */
    public double progress() {
        return handle.use(Native::progress);
    }

    /**
     * Makes the running call throw a CancellationException, which leaves its outputs partly
     * written. Does nothing where no call is running.
     */
    public void cancel() {
        handle.use(address -> {
            Native.cancel(address);
            return null;
        });
    }

    /** Frees the scratch memory, once any running call has ended. */
    @Override
    public void close() {
        handle.close();
    }

    /** What the latest call took in the C library. The benchmark counts the rest as Java's. */
    synchronized double secondsInC() {
        return handle.use(Native::seconds);
    }

    synchronized void run(Call call) {
        Message.send(handle, call);
    }

    private synchronized Context set(int what, long value) {
        return handle.use(address -> {
            Native.set(address, what, value);
            return this;
        });
    }

    private synchronized int get(int what) {
        return handle.use(address -> (int)Native.get(address, what));
    }
}
