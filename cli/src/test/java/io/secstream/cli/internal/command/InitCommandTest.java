package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
  private static final Path SAMPLE = Path.of("../examples/readings.csv");

  @TempDir Path directory;

  @Test
  void standardOutputIsAnAppAndStandardErrorSaysHowToRunIt() throws IOException {
    Path sample = Files.copy(SAMPLE, directory.resolve("it's March.csv"));
    Call init = Call.of("init", sample).expect(0);
    Path app = Files.writeString(directory.resolve("app.yaml"), init.out());

    assertThat(Call.of("explain", app).expect(0).out()).contains("it-s-march", "hourly");
    assertThat(init.err())
        .contains("reads 6 rows, and rejects none")
        .contains("secstream run app.yaml --input readings='" + directory + "/it'\\''s March.csv'");
  }

  @Test
  void outMakesANewFileAndNeverReplacesOne() throws IOException {
    Path app = directory.resolve("app.yaml");

    assertThat(Call.of("init", SAMPLE, "--out", app).expect(0).out()).isEmpty();
    assertThat(app).content().contains("name: readings");
    Files.writeString(app, "mine");
    assertThat(Call.of("init", SAMPLE, "--out", app).expect(2).err()).contains("exists already");
    assertThat(app).hasContent("mine");
    assertThat(Call.of("init", SAMPLE, "--out", directory.resolve("no/app.yaml")).expect(2).err())
        .contains("cannot write");
  }

  @Test
  void aRefusedSampleLeavesNoDraft() throws IOException {
    Path sample = Files.writeString(directory.resolve("in.csv"), "meter,kw\na,1\n");
    Path app = directory.resolve("app.yaml");

    assertThat(Call.of("init", sample, "--out", app).expect(2).err())
        .contains("no column of times");
    assertThat(app).doesNotExist();
  }

  @Test
  void theSchemaComesInPlaceOfADraft() {
    assertThat(Call.of("init", "--schema").expect(0).out()).contains("\"$schema\"", "\"lateness\"");
    assertThat(Call.of("init").expect(2).err()).contains("either a sample FILE or --schema");
    Call.of("init", SAMPLE, "--schema").expect(2);
  }
}
