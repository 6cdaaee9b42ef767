package io.secstream.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.output.Written;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.topologies.internal.smartmeter.SmartMeter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunReportTest {
  private static final LoadedApp APP =
      LoadedApp.of(SmartMeter.withPublicTariff(), CompileOptions.defaults());

  @TempDir Path out;

  private final List<String> warnings = new ArrayList<>();
  private final RunReport report = new RunReport(APP, warnings::add);

  @Test
  void withoutKafkaOnlyTheCloudsReadingsAreMissing() {
    report.sampleCloud(new KafkaAccess(Map.of()));

    assertThat(write())
        .content(UTF_8)
        .contains("could not be read from Kafka", "Cloud (untrusted)");
    assertThat(warnings).singleElement().asString().startsWith("the report lacks the cloud's");
  }

  @Test
  void aRowThatCannotBePlottedCostsOnlyTheReport() {
    report.add(new Result("unknown", 0, List.of(), 0, List.of(Value.of(1)), null));

    assertThat(write()).doesNotExist();
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("the results are whole, but there is no report.html");
  }

  private Path write() {
    Path file = out.resolve("report.html");
    Summary summary = new Summary(0, 0, 0, 0, 0, 0, 0, 1, 0, /* plaintext= */ false);
    report.writeTo(
        file, new Outcome(out, summary, new Written(List.of(), 0, List.of()), List.of()));
    return file;
  }
}
