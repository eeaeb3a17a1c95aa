package lumik;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/**
 * Owns a native object. That is destroyed once the handle is closed and no thread uses it, or else
 * when another handle is made after this one was collected.
 */
final class Handle {
    private static final ReferenceQueue<Handle> COLLECTED = new ReferenceQueue<>();
    private static final Set<Remains> ALIVE = ConcurrentHashMap.newKeySet();

    private static final class Remains extends PhantomReference<Handle> {
        final long object, destructor;

        Remains(Handle handle, long[] made) {
            super(handle, COLLECTED);
            object = made[0];
            destructor = made[1];
        }

        void destroy() {
            if (ALIVE.remove(this))
                Native.destroy(object, destructor);
        }
    }

    private final String name;
    private final Remains remains;
    private int users;
    private boolean closed;

    /** {@code made} holds the addresses of the object and of the function that destroys it. */
    Handle(String name, long[] made) {
        this.name = name;
        remains = new Remains(this, made);
        ALIVE.add(remains);
        for (Reference<?> lost; (lost = COLLECTED.poll()) != null;)
            ((Remains)lost).destroy();
    }

    /** The object's address, which holds until {@link #release}. */
    synchronized long acquire() {
        if (closed)
            throw new IllegalStateException("the " + name + " is closed");
        users++;
        return remains.object;
    }

    synchronized void release() {
        if (--users == 0 && closed)
            remains.destroy();
    }

    <T> T use(LongFunction<T> work) {
        long address = acquire();
        try {
            return work.apply(address);
        } finally {
            release();
        }
    }

    synchronized void close() {
        closed = true;
        if (users == 0)
            remains.destroy();
    }
}
