package io.secstream.testkit.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.runtime.internal.stage.StageException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FinishFuzz {
  private static final Map<FuzzedApp, List<byte[]>> FROM_CLOUD =
      FuzzedApp.ALL.stream().collect(Collectors.toMap(app -> app, FinishFuzz::fromCloud));

  static Stream<byte[]> seeds() {
    return FuzzedApp.ALL.stream().flatMap(app -> FROM_CLOUD.get(app).stream().map(app::inputFor));
  }

  /** The cloud's last record follows the input, and closes its windows. */
  @MethodSource("seeds")
  @FuzzTest
  void aStageRecordIsTakenOrRefusedByName(byte[] input) {
    FuzzedApp app = FuzzedApp.pickedBy(input);
    List<byte[]> genuine = FROM_CLOUD.get(app);
    MemoryLog log = new MemoryLog();
    try {
      FuzzedApp.run(app.trusted, log, List.of(FuzzedApp.recordIn(input)));
      FuzzedApp.run(app.trusted, log, List.of(genuine.get(genuine.size() - 1)));
    } catch (FormatException | StageException e) {
      assertThat(e.getMessage())
          .containsAnyOf("stage record", "lacks key set", "not a valid", "does not know");
      return;
    }
    assertThat(FuzzedApp.read(log, app.trusted.stage().output())).isNotEmpty();
  }

  private static List<byte[]> fromCloud(FuzzedApp app) {
    MemoryLog log = new MemoryLog();
    FuzzedApp.run(app.cloud, log, app.records);
    FuzzedApp.run(app.trusted, log, List.of());
    FuzzedApp.run(app.cloud, log, List.of());
    return FuzzedApp.read(log, app.trusted.stage().input());
  }
}
