package lumik;

import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a call as the words that jni/message.c reads, and sends it. Filters are called too seldom
 * for Java to compile this, so it keeps to plain loops.
 */
final class Message {
    private static final int VIEW_WORDS = 4 + 2 * View.MAX_RANK;
    private static final int BYTE_SWAP = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? 7 : 0;

    private long[] words = new long[80];
    private int length;
    // Each array is pinned once: a Java that pins by copying would else lose what views wrote.
    private final Map<Object, Integer> places = new IdentityHashMap<>(4);
    private Object[] arrays = new Object[4];
    private Buffer[] buffers = new Buffer[4];
    private final List<Runnable> readers = new ArrayList<>();
    private final List<Handle> handles = new ArrayList<>();

    private Message() {}

    static void send(Handle context, Call call) {
        Message message = new Message();
        long address = context.acquire();
        try {
            message.call(call);
            message.arrays[0] = message.words;
            Native.call(address, message.arrays, message.buffers, 1 + message.places.size());
            for (int i = 0; i < message.readers.size(); i++)
                message.readers.get(i).run();
        } finally {
            for (int i = 0; i < message.handles.size(); i++)
                message.handles.get(i).release();
            context.release();
        }
    }

    /** Adds words of zero, and gives the index of the first. */
    private int reserve(int count) {
        if (count > words.length - length)
            words = Arrays.copyOf(words, Math.multiplyExact(2, length + count));
        length += count;
        return length - count;
    }

    private void word(long value) {
        int at = reserve(1);
        words[at] = value;
    }

    private void endBlock(int start) {
        words[start] = length - start - 1;
    }

    private void text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int start = reserve(2 + bytes.length / 8);
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == 0)
                throw new IllegalArgumentException("a text may not hold the character 0");
            words[start + 1 + i / 8] |= (bytes[i] & 0xffL) << 8 * (i % 8 ^ BYTE_SWAP);
        }
        endBlock(start);
    }

    private void call(Call call) {
        text(call.operation);
        int all = reserve(1);
        for (Call argument = call; argument.earlier != null; argument = argument.earlier) {
            text(argument.name);
            int one = reserve(1);
            value(argument.value);
            endBlock(one);
        }
        endBlock(all);
    }

    private int place(Object store) {
        Integer known = places.get(store);
        if (known != null)
            return known;
        int place = 1 + places.size();
        places.put(store, place);
        if (place == arrays.length) {
            arrays = Arrays.copyOf(arrays, 2 * place);
            buffers = Arrays.copyOf(buffers, 2 * place);
        }
        if (store instanceof Buffer)
            buffers[place] = (Buffer)store;
        else
            arrays[place] = store;
        return place;
    }

    /** A lumik_view. One of all zeros stands for none. */
    private void view(View view) {
        int at = reserve(VIEW_WORDS);
        if (view == null)
            return;
        words[at] = view.offset;
        words[at + 1] = view.type().ordinal() + 1;
        words[at + 2] = place(view.store);
        words[at + 3] = view.shape.length;
        for (int axis = 0; axis < view.shape.length; axis++) {
            words[at + 4 + axis] = view.shape[axis];
            words[at + 4 + View.MAX_RANK + axis] = view.strides[axis];
        }
    }

    /** The library may write to it. */
    private void struct(long[] fields) {
        int at = reserve(fields.length);
        System.arraycopy(fields, 0, words, at, fields.length);
        readers.add(() -> System.arraycopy(words, at, fields, 0, fields.length));
    }

    private void value(Object value) {
        if (value == null || value instanceof View) {
            view((View)value);
        } else if (value instanceof Object[]) {
            for (Object each : (Object[])value)
                value(each);
        } else if (value instanceof Double) {
            word(Double.doubleToRawLongBits((Double)value));
        } else if (value instanceof double[]) {
            for (double each : (double[])value)
                value(each);
        } else if (value instanceof Number) {
            word(((Number)value).longValue());
        } else if (value instanceof Enum) { // each lists its constants in the order of C's
            word(((Enum<?>)value).ordinal() + 1);
        } else if (value instanceof String) {
            text((String)value);
        } else if (value instanceof long[]) {
            struct((long[])value);
        } else if (value instanceof Handle) {
            long address = ((Handle)value).acquire();
            handles.add((Handle)value);
            word(address);
        } else {
            call((Call)value);
        }
    }
}
