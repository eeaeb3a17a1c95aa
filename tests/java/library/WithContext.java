package library;

import static org.junit.jupiter.api.Assertions.*;

import java.util.Random;
import lumik.Context;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;

/** Gives each test a context. The kernels themselves are tested in C. */
abstract class WithContext {
    final Context context = new Context();

    @AfterEach
    void closeContext() {
        context.close();
    }

    static void assertRefused(String words, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }

    static short[] noise(int count) {
        Random random = new Random(count);
        short[] pixels = new short[count];
        for (int i = 0; i < count; i++)
            pixels[i] = (short)random.nextInt();
        return pixels;
    }
}
