package lumik.imagej;

import ij.IJ;
import ij.Prefs;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import lumik.Context;
import lumik.Device;

/** One run of a command: its context, the progress bar, Esc, and the status bar. */
final class Session implements AutoCloseable {
    private static final long POLL_MILLISECONDS = 40, IDLE_SECONDS = 60;
    private static final ScheduledExecutorService TIMER =
        Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, "Lumik timer");
            thread.setDaemon(true);
            return thread;
        });

    // The next command takes over this context, with its scratch memory and all that the device
    // auto has learnt. If none comes, the memory is given back.
    private static Context idle;
    private static Future<?> expiry;

    final String title;
    final Context context = takeContext();
    private final Future<?> polling;
    private final Set<Device> devices = EnumSet.noneOf(Device.class);
    private Thread caller; // of the library, while it runs
    private int parts, partsDone;
    private long started;

    Session(String title) {
        this.title = title;
        context.setThreads(Prefs.getThreads());
        IJ.resetEscape();
        polling = TIMER.scheduleWithFixedDelay(this::poll, POLL_MILLISECONDS, POLL_MILLISECONDS,
                                               TimeUnit.MILLISECONDS);
    }

    /** Starts the clock, and a progress bar that {@link #advance} fills in this many parts. */
    synchronized void begin(Device device, int count) {
        IJ.resetEscape();
        context.setDevice(device);
        devices.clear();
        parts = count;
        partsDone = 0;
        started = System.nanoTime();
    }

    synchronized void advance() {
        partsDone++;
    }

    /** Forgets the work so far, which was a preview. */
    synchronized void forget() {
        devices.clear();
        parts = 0;
    }

    /** Calls the library. Esc stops it, and so does an interrupt, which restarts a preview. */
    <T> T call(Function<Context, T> work) {
        checkStop();
        setCaller(Thread.currentThread());
        try {
            T result = work.apply(context);
            noteDevice(context.lastDevice());
            return result;
        } finally {
            setCaller(null);
        }
    }

    void run(Consumer<Context> work) {
        call(unused -> {
            work.accept(context);
            return null;
        });
    }

    void checkStop() {
        if (mustStop(Thread.currentThread()))
            throw new CancellationException();
    }

    synchronized void showOutcome() {
        if (devices.isEmpty())
            return;
        String where = devices.stream()
                           .map(device -> device == Device.CPU ? "the CPU" : "the GPU")
                           .collect(Collectors.joining(" and "));
        IJ.showStatus(title + ": " + IJ.d2s((System.nanoTime() - started) / 1e9, 3) +
                      " seconds on " + where);
    }

    @Override
    public synchronized void close() {
        polling.cancel(false);
        parts = 0;
        IJ.showProgress(1.0);
        leaveContext(context);
    }

    private synchronized void setCaller(Thread thread) {
        caller = thread;
    }

    private synchronized void noteDevice(Device device) {
        devices.add(device);
    }

    private static boolean mustStop(Thread thread) {
        return IJ.escapePressed() || thread.isInterrupted();
    }

    private synchronized void poll() {
        if (caller != null && mustStop(caller))
            context.cancel();
        else if (partsDone < parts)
            IJ.showProgress(
                Math.min(0.99, (partsDone + (caller == null ? 0 : context.progress())) / parts));
    }

    private static synchronized Context takeContext() {
        Context taken = idle;
        idle = null;
        return taken != null ? taken : new Context();
    }

    private static synchronized void leaveContext(Context context) {
        closeIdle();
        idle = context;
        if (expiry != null)
            expiry.cancel(false);
        expiry = TIMER.schedule(Session::closeIdle, IDLE_SECONDS, TimeUnit.SECONDS);
    }

    private static synchronized void closeIdle() {
        if (idle != null)
            idle.close();
        idle = null;
    }
}
