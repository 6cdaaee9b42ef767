package io.secstream.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Platform;
import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.testing.Run;
import io.secstream.crypto.testing.TestKeys;
import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading happens once in a process, so most of these start one, on a jar of the module. */
class BackendTest {
  private static final Path CLASSES = Path.of("target/classes").toAbsolutePath();
  private static final Backend FASTEST = Backend.available().get(0);

  @TempDir Path directory;
  private Path kernel;
  private Path gmp;

  @BeforeEach
  void copyTheModule() throws IOException {
    Path copy = directory.resolve("classes");
    try (Stream<Path> files = Files.walk(CLASSES)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(CLASSES.relativize(file)));
      }
    }
    Path libraries = copy.resolve("io/secstream/crypto/native/" + Platform.RESOURCE_PREFIX);
    kernel = libraries.resolve(System.mapLibraryName("secstream"));
    gmp = libraries.resolve(System.mapLibraryName("secstream-gmp"));
  }

  @Test
  void everyBackendThatThisProcessorCanRunIsThere() throws IOException {
    Path cpuInfo = Path.of("/proc/cpuinfo");
    String features = Files.exists(cpuInfo) ? Files.readString(cpuInfo) : "";
    if (features.contains("avx512ifma")) {
      Backend.IFMA.requireAvailable();
    }
    if (features.contains(" avx2")) {
      Backend.AVX2.requireAvailable();
    }
    if (!System.getenv().getOrDefault("BIGDIGITS_HOME", "").isEmpty()) {
      Backend.BIG_DIGITS.requireAvailable();
    }
    List.of(Backend.GMP, Backend.PORTABLE, Backend.OPENSSL).forEach(Backend::requireAvailable);
    assertThat(Backend.available()).isSorted().contains(Backend.BIG_INTEGER);
  }

  @Test
  void noBackendIsPreferredToAConstantTimeOne() {
    assertThat(Backend.values())
        .isSortedAccordingTo(Comparator.comparing(backend -> !backend.constantTime()));
  }

  @Test
  void theFastestLoadsFromTheJarWithoutAWarning() throws Exception {
    assertThat(run("", "")).isEqualTo(new Run(0, FASTEST + " -90\n"));
  }

  @Test
  void aMissingLibraryGivesTheSameAnswerAndOneWarning() throws Exception {
    Files.delete(kernel);
    assertFallsBack("was not built for");
  }

  @Test
  void aLibraryForAnotherSystemGivesTheSameAnswerAndOneWarning() throws Exception {
    Files.writeString(kernel, "MZ" + "\0".repeat(4096));
    assertFallsBack("Unable to load");
  }

  @Test
  void withoutGmpAConstantTimeBackendStillRunsWithoutAWarning() throws Exception {
    Files.writeString(gmp, "not a library");
    Backend expected = FASTEST == Backend.GMP ? Backend.PORTABLE : FASTEST;
    assertThat(run("", "")).isEqualTo(new Run(0, expected + " -90\n"));
  }

  @Test
  void theVariableForcesABackendAndThePropertyOverridesIt() throws Exception {
    assertThat(run("openssl", "")).isEqualTo(new Run(0, "OPENSSL -90\n"));
    assertThat(run("gmp", "BigInteger")).isEqualTo(new Run(0, "BIG_INTEGER -90\n"));
  }

  @Test
  void forcingAnUnknownOrMissingBackendIsAnError() throws Exception {
    Files.delete(gmp);
    assertThat(run("gnp", "").output())
        .contains("BackendUnavailableException", "SECSTREAM_BACKEND is 'gnp'", "gmp");
    assertThat(run("gmp", "").output())
        .contains("BackendUnavailableException", "gmp cannot run here", "was not built");
  }

  private void assertFallsBack(String reason) throws Exception {
    assertThat(run("", "").output().lines())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("WARN", reason),
            answer -> assertThat(answer).isEqualTo("BIG_INTEGER -90"));
  }

  private Run run(String variable, String property) throws IOException, InterruptedException {
    String jar = directory.resolve("crypto.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", directory.resolve("classes").toString(), ".");
    List<String> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).equals(CLASSES) ? jar : entry)
            .toList();
    return Run.of(
        Map.of("SECSTREAM_BACKEND", variable),
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-Dsecstream.backend=" + property,
        "-cp",
        String.join(File.pathSeparator, classPath),
        AddTwoNumbers.class.getName());
  }

  static final class AddTwoNumbers {
    public static void main(String[] arguments) {
      PaillierPrivateKey key = TestKeys.ofBits(512);
      PaillierEncryptor encryptor = new PaillierEncryptor(key.publicKey());
      PaillierAdder.Sum sum = new PaillierAdder(key.publicKey()).newSum();
      sum.add(encryptor.encrypt(BigInteger.valueOf(-99)), 0);
      sum.add(encryptor.encrypt(BigInteger.valueOf(9)), 0);
      System.out.println(Backend.active() + " " + new PaillierDecryptor(key).decrypt(sum.read()));
    }

    private AddTwoNumbers() {}
  }
}
