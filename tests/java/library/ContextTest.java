package library;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import lumik.Context;
import lumik.Device;
import lumik.DeviceException;
import lumik.Filter;
import lumik.Footprint;
import lumik.Iteration;
import lumik.Library;
import lumik.View;
import org.junit.jupiter.api.Test;

class ContextTest extends WithContext {
    private static short[] median(Context context) {
        short[] out = new short[300 * 400];
        Filter.median(Footprint.disk(2))
            .apply(context, View.of(noise(out.length), 300, 400), View.of(out, 300, 400));
        return out;
    }

    @Test
    void theJarAndItsNativeLibraryHaveOneVersion() {
        assertFalse(Library.problem().isPresent());
        String jar = Library.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        assertTrue(jar.endsWith("/lumik-" + Library.version() + ".jar"), jar);
    }

    @Test
    void itNeedsNoLibraryThatAUserMayLack() throws IOException {
        String mapped = String.join("\n", Files.readAllLines(Paths.get("/proc/self/maps")));
        assertTrue(mapped.contains("liblumik_jni.so"));
        for (String name : new String[] {"libgomp", "libtiff", "libhdf5", "libcudart"})
            assertFalse(mapped.contains(name), name);
    }

    @Test
    void settings() {
        assertNull(context.lastDevice());
        assertEquals(
            3, context.setThreads(3).setDevice(Device.CPU).setGpu(0).setGpuMemory(0).threads());
        median(context);
        assertEquals(Device.CPU, context.lastDevice());
        assertFalse(context.deviceReason().isEmpty());
        assertEquals(1, context.progress());
        assertRefused("threads is -1", () -> context.setThreads(-1));
        assertRefused("gpu is -1", () -> context.setGpu(-1));
        assertRefused("gpu memory is -1", () -> context.setGpuMemory(-1));
    }

    @Test
    void cudaWithoutAGpuIsAnError() {
        assumeTrue(context.gpuCount() == 0, "there is a GPU");
        assertThrows(DeviceException.class, () -> median(context.setDevice(Device.CUDA)));
        median(context.setDevice(Device.AUTO));
        assertEquals(Device.CPU, context.lastDevice());
    }

    @Test
    void threadsShareAContextOrHaveTheirOwn() {
        short[] expected = median(context);
        assertTrue(IntStream.range(0, 16).parallel().allMatch(i -> {
            try (Context own = new Context().setThreads(1 + i % 3)) {
                return Arrays.equals(expected, median(i % 2 == 0 ? own : context));
            }
        }));
    }

    @Test
    void cancellingStopsOnlyARunningCall() {
        View image = View.of(new float[64 * 64], 64, 64);
        Iteration endless = new Iteration("1 - u[0,0]").maxIterations(1L << 40);
        CompletableFuture<?> call =
            CompletableFuture.runAsync(() -> endless.apply(context, image, image));
        while (!call.isDone())
            context.cancel();
        Throwable cause = assertThrows(ExecutionException.class, call::get).getCause();
        assertInstanceOf(CancellationException.class, cause);
        context.cancel();
        assertEquals(300 * 400, median(context).length);
    }

    @Test
    void aClosedContextIsRefused() {
        context.close();
        assertEquals("the context is closed",
                     assertThrows(IllegalStateException.class, () -> median(context)).getMessage());
    }
}
