package io.secstream.benchmarks.internal.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.crypto.Backend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark at a toy size. Each contest checks its own answers before it is timed. */
class CryptoBenchmarkTest {
  private static final Duration INSTANT = Duration.ofMillis(1);

  @BeforeAll
  static void allowOtherBenchmarksMeanwhile() {
    System.setProperty("jmh.ignoreLock", "true");
  }

  @Test
  @Tag("long")
  void everySchemeAndBackEndIsReportedAndHeuOnlyIfItRan() {
    BenchmarkReport report =
        new CryptoBenchmark(2, new Stopwatch(INSTANT, false), new Heu(System.getenv()))
            .run(message -> {});
    Map<String, Double> figures =
        report.figures().stream().collect(Collectors.toMap(Figure::name, Figure::value));

    assertThat(figures.values()).allMatch(value -> value > 0);
    for (Backend backend : Backend.available()) {
      for (String scheme : List.of("paillier", "paillier_subgroup", "elgamal", "smhe")) {
        assertThat(figures)
            .containsKeys(scheme + "_encrypt_" + backend.id(), scheme + "_decrypt_" + backend.id());
      }
    }
    for (String operation : List.of("encrypt", "multiply", "decrypt")) {
      String ending = "_packed_" + operation + "_" + Backend.active().id();
      assertThat(figures).containsKeys("elgamal" + ending, "smhe" + ending);
    }
    assertThat(figures)
        .containsKeys(
            "sahe_add", "ec_elgamal_add", "ff1_text_encrypt", "ore_compare", "swp_d_search")
        .containsKeys("swp_a_decrypt", "swp_d_decrypt")
        .containsEntry("elgamal_packed_size", figures.get("elgamal_size"))
        .containsEntry("paillier_size", 512.0)
        .containsEntry("paillier3072_size", 768.0)
        .containsEntry("ope_size", 12.0);
    assertThat(report.ratios())
        .containsKeys(
            "paillier_encrypt_vs_biginteger",
            "paillier_add_vs_biginteger",
            "paillier_add_scattered_vs_biginteger",
            "paillier_decrypt_vs_biginteger")
        .containsEntry(
            "sahe_encrypt_vs_aes_call", figures.get("aes_call") / figures.get("sahe_encrypt"));
    assertThat(report.ratios().containsKey("paillier_add_vs_heu"))
        .isNotEqualTo(report.method().contains("HEU was not measured"));
  }

  @Test
  void aFigureCanBeTakenInANewJvm() {
    TimedBatch.Entry entry = new TimedBatch.Entry(Scheme.AES, Backend.active(), 2);
    Figure figure =
        new Stopwatch(INSTANT, true).carefully(entry, entry.contest().operations().get(0));
    assertThat(figure.name()).isEqualTo("aes_call");
    assertThat(figure.value()).isPositive().isBetween(figure.min(), figure.max());
  }

  @Test
  void aRatioIsThePeersMedianOverOursAndNeedsBoth() {
    List<Figure> figures = new ArrayList<>();
    Heu.parse("[info] a line of its log\nresult add ZPaillier 0.5 9.0 3.0 4.0\n")
        .forEach(best -> figures.add(best.figure()));
    figures.add(new Figure("paillier_add_ifma", "µs", 0.5, 0.5, 0.5));
    figures.add(new Figure("paillier_add_gmp", "µs", 5, 5, 5));
    figures.add(new Figure("paillier_decrypt_ifma", "µs", 300, 300, 300));
    assertThat(Ratio.values(Ratio.all(Backend.IFMA), figures))
        .isEqualTo(Map.of("paillier_add_vs_heu", 8.0, "gmp_add_vs_heu", 0.8));
  }

  @Test
  void anInterpreterThatWasNamedMustWork(@TempDir Path empty) {
    assertThatThrownBy(
            () -> new Heu(Map.of(Heu.VARIABLE, empty.resolve("python").toString())).measure(2))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(Heu.VARIABLE);
    assertThatThrownBy(() -> new Heu(Map.of(Heu.VARIABLE, "false")).measure(2))
        .isInstanceOf(RunFailedException.class)
        .hasMessageContaining("status 1");
  }
}
