package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Wrong calls, apps and files: status 2, one clear error, no cluster and no file. */
@Timeout(120)
class RefusalTest {
  @TempDir Path directory;
  private Path out;
  private Path keep;
  private Path file;
  private String input;

  @BeforeEach
  void writeReadings() throws IOException {
    out = directory.resolve("out");
    keep = directory.resolve("keep");
    file = AppFixtures.readings(directory);
    input = "--input=readings=" + file;
  }

  @Test
  void wrongCallPointsToTheHelp() throws IOException {
    assertThat(refusal("rnu")).contains("no command 'rnu'", "did you mean 'run'?");
    assertThat(refusal("run", "smart-meter")).contains("--input=NAME=FILE", "secstream run --help");
    assertThat(refusedRun("smart-meter", input, "--plaintxt"))
        .contains("--plaintxt", "--plaintext");
    assertThat(refusal("run", "smart-meter", input, "--out", ""))
        .contains("--out", "the path is empty");
    assertThat(refusedRun("smart-meter", input, "second.csv"))
        .contains("'second.csv' belongs to no option");
    assertThat(refusal("bench", "nothing")).contains("there is no benchmark 'nothing'");
    assertThat(Call.of().expect(2).err()).contains("Usage: secstream");
    assertThat(Call.of("help", "run").expect(0).out()).contains("--keep", "Exit status");
  }

  @Test
  void onlyAReferenceApplicationGeneratesAndThenTakesNoFile() throws IOException {
    assertThat(refusedRun("smart-meter", input, "--generate=1")).contains("either --input");
    Path namesake =
        Files.writeString(
            directory.resolve("namesake.yaml"),
            Files.readString(Path.of("../examples/billing.yaml"))
                .replace("name: billing", "name: taxi"));
    assertThat(refusedRun(namesake, "--generate=1")).contains("needs a reference application");
  }

  @Test
  void wrongSecretTariffIsRefusedWithoutBeingShown() throws Exception {
    String setUp = "export SMART_METER_TARIFF=0.4177";
    try (Child explain = new Child(setUp, Main.class, directory, "explain", "smart-meter")) {
      assertThat(explain.finish().expect(2).err())
          .contains("SMART_METER_TARIFF must be")
          .doesNotContain("4177");
    }
  }

  @Test
  void inputsMustMatchTheAppsStreams() throws IOException {
    assertThat(refusedRun("smart-meter", "--input", file)).contains("as in --input readings=");
    assertThat(refusedRun("smart-meter", "--input=raedings=" + file))
        .contains("'raedings'", "only readings");
    assertThat(refusedRun(AppFixtures.estate(directory), "--input=power=" + file))
        .contains("add --input doors=FILE");
    Path link = Files.createSymbolicLink(directory.resolve("link.csv"), file);
    assertThat(refusedRun("smart-meter", input, "--input=READINGS=" + link))
        .contains(file + " twice");
  }

  @Test
  void oneUnreadableFileAmongGoodOnesStopsAll() throws IOException {
    assertThat(refusedFile(directory.resolve("missing.csv")))
        .contains("missing.csv", "no such file");
    assertThat(refusedFile(write("blank.csv", ""))).contains("blank.csv", "empty");
    assertThat(refusedFile(write("typo.csv", "meter,ts,kv\na,1700000000,1\n")))
        .contains("typo.csv", "'kw'");
    Path cut = Files.write(directory.resolve("cut.gz"), new byte[] {0x1F, (byte) 0x8B, 8, 0});
    assertThat(refusedFile(cut)).contains("cut.gz", "cut off");
  }

  @Test
  void badAppIsRefusedWithItsPlaceByRunAndExplainAlike() throws IOException {
    String app = Files.readString(AppFixtures.estate(directory));
    assertThat(refusedApp(write("key.yaml", app.replace("sensitivity: low", "sensitivty: low"))))
        .contains("key.yaml:9:29: ", "did you mean 'sensitivity'?");
    assertThat(refusedApp(write("field.yaml", app.replace("SUM(people)", "SUM(poeple)"))))
        .contains("field.yaml:", "'traffic'", "poeple", "'people'");
    assertThat(refusedApp(write("blank.yaml", ""))).contains("blank.yaml");
    assertThat(refusedApp("smartmeter")).contains("'smartmeter'", "smart-meter");
  }

  @Test
  void badJarSaysWhatIsWrongWithIt() throws IOException {
    String apps = AppFixtures.jar(directory);
    Path jar = directory.resolve("my apps.jar");
    assertThat(refusedApp(jar)).contains("name the app's class too");
    assertThat(refusedApp(jar + ":")).contains("name the app's class too");
    assertThat(refusedApp(jar + ":Totals")).contains("has no class Totals", "full name");
    assertThat(refusedApp(apps + "Throwing")).contains("must implement io.secstream.api.SecApp");
    assertThat(refusedApp(apps + "Unfinished")).contains("Unfinished", "not written yet");
    assertThat(refusedApp(apps + "NeedsLibrary"))
        .contains("lacks the class com.example.Apps$LeftOut");
    assertThat(refusedApp(write("text.jar", "text") + ":A")).contains("cannot be read as a jar");
    assertThat(refusedApp(directory.resolve("none.jar:A"))).contains("there is no file");
  }

  @Test
  void foldersThatCannotBeWrittenAreRefusedBeforeAnyWork() throws IOException {
    for (Path blocked : List.of(file, file.resolve("below"))) {
      assertThat(
              List.of(
                  refusal("run", "smart-meter", input, "--out", blocked),
                  refusal("run", "smart-meter", input, "--out", out, "--keep", blocked),
                  refusal("demo", "--out", blocked)))
          .allSatisfy(
              error ->
                  assertThat(error)
                      .contains(file + " is not a folder", "another folder")
                      .doesNotContain("Reading", "java."));
    }
    Files.createDirectories(out.resolve("q5_series.csv"));
    assertThat(refusedRun("smart-meter", input)).contains("q5_series.csv is in the way");
    Files.createFile(out.resolve("logs"));
    assertThat(refusal("run", "smart-meter", input, "--out", out)).contains("logs is not a folder");
  }

  @Test
  void wrongBackEndIsRefusedBeforeAnyWork() throws Exception {
    String setUp = "export SECSTREAM_BACKEND=abacus";
    try (Child run =
        new Child(setUp, Main.class, directory, "run", "smart-meter", input, "--keep", keep)) {
      assertThat(run.finish().expect(2).err()).contains("'abacus'").doesNotContain("Reading");
    }
    assertThat(keep).doesNotExist();
  }

  @Test
  void nothingOfTheUsersIsReplaced() throws IOException {
    Path series = Files.copy(file, Files.createDirectory(out).resolve("q5_series.csv"));
    assertThat(refusedRun("smart-meter", "--input=readings=" + series))
        .contains("would replace the input");
    Files.createDirectories(keep.resolve("cloud/kafka"));
    assertThat(refusedRun("smart-meter", input)).contains("holds an earlier run");
    Files.copy(file, out.resolve("readings.csv"));
    assertThat(refusal("demo", "--out", out)).contains("already has a readings.csv");
  }

  @Test
  void resultsAreNeverWrittenAmongTheCloudsFiles() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), Files.createDirectory(keep));
    for (Path inside : List.of(keep.resolve("cloud"), link.resolve("cloud/results"))) {
      assertThat(refusal("run", "smart-meter", input, "--out", inside, "--keep", keep))
          .contains("among a tier's own files");
    }
  }

  private String refusedFile(Path bad) throws IOException {
    return refusedRun("smart-meter", input, "--input=readings=" + bad);
  }

  private String refusedApp(Object app) throws IOException {
    String error = refusedRun(app, input);
    assertThat(refusal("explain", app)).isEqualTo(error);
    return error;
  }

  private String refusedRun(Object... arguments) throws IOException {
    return refusal(
        Stream.concat(Stream.of("run", "--out", out, "--keep", keep), Stream.of(arguments))
            .toArray());
  }

  private String refusal(Object... arguments) throws IOException {
    List<Path> before = files();
    Call call = Call.of(arguments).expect(2);
    assertThat(call.out()).isEmpty();
    assertThat(call.err()).containsOnlyOnce("error: ").doesNotContain("Starting Kafka");
    assertThat(files()).isEqualTo(before);
    return call.err();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.sorted().toList();
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
