package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.live.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The app of the app file page, with each query of the SQL page, gives the results printed there.
 */
class SqlManualTest {
  private static final Path ROOT = Path.of("..");

  @TempDir static Path directory;
  private static Path out;
  private static List<String> redisContents;

  @BeforeAll
  static void run() throws Exception {
    StringBuilder app = new StringBuilder(blocks("docs/app-file.md", "yaml").get(0));
    List<String> queries = blocks("docs/sql.md", "sql");
    for (int number = 0; number < queries.size(); number++) {
      app.append("  example").append(number).append(": |\n").append(queries.get(number).indent(4));
    }
    Path file = Files.writeString(directory.resolve("app.yaml"), app);
    out = directory.resolve("out");
    try (RedisServer redis = new RedisServer(directory.resolve("redis"))) {
      Call.of(
              "run",
              file,
              "--input",
              input("readings"),
              "--input",
              input("tariffs"),
              "--out",
              out,
              "--redis",
              redis.address())
          .expect(0);
      redisContents = redis.contents();
    }
  }

  @Test
  void eachQueryGivesTheResultBeneathIt() throws IOException {
    List<String> given = new ArrayList<>();
    for (int number = 0; number < blocks("docs/sql.md", "sql").size(); number++) {
      given.add(Files.readString(out.resolve("example" + number + ".csv")).replace("\r\n", "\n"));
    }

    assertThat(given).hasSizeGreaterThan(5).containsExactlyElementsOf(blocks("docs/sql.md", "csv"));
  }

  @Test
  void theAppsOwnTotalRunsToTheEnd() throws IOException {
    assertThat(Files.readAllLines(out.resolve("so_far.csv")))
        .containsExactly("flow,total", "drawn,92.175", "fed,-3.950");
  }

  @Test
  void redisHeldTheTableAndNoneOfItsWords() {
    assertThat(redisContents)
        .isNotEmpty()
        .noneMatch(entry -> entry.matches("(?s).*(bakery|north|three-phase).*"));
  }

  @Test
  void aTableNeedsAFileAndRedisMustAnswer() throws Exception {
    Path file = directory.resolve("app.yaml");
    RedisServer stopped = new RedisServer(directory.resolve("stopped"));
    stopped.close();

    assertThat(Call.of("run", file, "--input", input("readings")).expect(2).err())
        .contains("table 'tariffs' has no file");
    assertThat(
            Call.of(
                    "run",
                    file,
                    "--input",
                    input("readings"),
                    "--input",
                    input("tariffs"),
                    "--redis",
                    stopped.address())
                .expect(2)
                .err())
        .contains("the Redis of --redis cannot be used");
  }

  @Test
  void aBadVersionRefusesItsTable() throws IOException {
    String rows = Files.readString(ROOT.resolve("examples/tariffs.csv")).replace("0.20", "20");
    Path bad = Files.writeString(directory.resolve("bad.csv"), rows);

    assertThat(
            Call.of(
                    "run",
                    directory.resolve("app.yaml"),
                    "--input",
                    input("readings"),
                    "--input",
                    "tariffs=" + bad,
                    "--out",
                    directory.resolve("none"))
                .expect(2)
                .err())
        .contains("bad.csv:3: price: 20 is outside the range", "earlier version");
  }

  private static String input(String name) {
    return name + "=" + ROOT.resolve("examples/" + name + ".csv");
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.+?)```")
        .matcher(Files.readString(ROOT.resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
