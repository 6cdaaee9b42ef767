package io.secstream.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Platform;
import io.secstream.crypto.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelBuildTest {
  @TempDir Path output;

  @Test
  void withoutACompilerTheBuildSucceedsAndSaysWhatIsLost() throws Exception {
    Run run = build(Map.of("CC", "no-such-compiler"));
    assertThat(run.status()).isZero();
    assertThat(run.output()).contains("BigInteger");
    assertThat(output).isEmptyDirectory();
  }

  @Test
  void withoutTheLibrariesTheRestIsBuiltAndThenLeftAlone(@TempDir Path headers) throws Exception {
    Files.writeString(headers.resolve("gmp.h"), "#error no GMP here\n");
    Files.writeString(
        Files.createDirectory(headers.resolve("openssl")).resolve("bn.h"), "#error\n");
    Map<String, String> environment =
        Map.of("CFLAGS", "-O0 -I" + headers, "BIGDIGITS_HOME", headers.toString());
    Run run = build(environment);
    assertThat(run.status()).isZero();
    assertThat(run.output())
        .contains(
            "without the gmp back end",
            "without the openssl back end",
            "without the bigdigits back end");

    Path libraries = output.resolve(Platform.RESOURCE_PREFIX);
    Path kernel = libraries.resolve(System.mapLibraryName("secstream"));
    assertThat(libraries.toFile().listFiles()).containsExactly(kernel.toFile());
    FileTime built = Files.getLastModifiedTime(kernel);
    build(environment);
    assertThat(Files.getLastModifiedTime(kernel)).isEqualTo(built);
  }

  private Run build(Map<String, String> environment) throws Exception {
    return Run.of(environment, "sh", "build-kernel.sh", output.toString());
  }
}
