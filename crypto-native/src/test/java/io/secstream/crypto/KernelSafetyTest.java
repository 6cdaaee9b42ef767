package io.secstream.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Platform;
import io.secstream.crypto.testing.Run;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs src/test/c/kernel_test.c against the very libraries that go into the jar. */
class KernelSafetyTest {
  private static final Path LIBRARIES =
      Path.of("target/classes/io/secstream/crypto/native", Platform.RESOURCE_PREFIX)
          .toAbsolutePath();
  private static final Run SUCCESS = new Run(0, "");

  /** Lazy binding would change the first trace, and string instructions take a step per byte. */
  private static final Map<String, String> TRACEABLE =
      Map.of(
          "LD_BIND_NOW",
          "1",
          "GLIBC_TUNABLES",
          "glibc.cpu.x86_rep_stosb_threshold=0x100000:glibc.cpu.x86_rep_movsb_threshold=0x100000");

  @TempDir Path directory;

  @Test
  void noCallTouchesAByteOutsideItsBuffers() throws Exception {
    assertThat(run("bounds")).isEqualTo(SUCCESS);
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "needs x86's trap flag")
  void theInstructionsThatRunDoNotDependOnSecrets() throws Exception {
    assertThat(run("branches")).isEqualTo(SUCCESS);
  }

  private Run run(String check) throws Exception {
    String program = directory.resolve("kernel_test").toString();
    assertThat(
            Run.of(
                Map.of(),
                System.getenv().getOrDefault("CC", "cc"),
                "-std=c11",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-Isrc/main/c",
                "src/test/c/kernel_test.c",
                LIBRARIES.resolve(System.mapLibraryName("secstream")).toString(),
                LIBRARIES.resolve(System.mapLibraryName("secstream-gmp")).toString(),
                "-o",
                program))
        .isEqualTo(SUCCESS);
    return Run.of(TRACEABLE, program, check);
  }
}
