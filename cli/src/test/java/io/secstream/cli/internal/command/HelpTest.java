package io.secstream.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import io.secstream.crypto.Backend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class HelpTest {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");

  @TempDir Path directory;

  @Test
  void everyCommandShowsAnExampleOfItself() {
    List<CommandLine> commands =
        commandsUnder(Main.commands())
            .filter(command -> !command.getCommandName().equals("help"))
            .toList();

    assertThat(commands).hasSizeGreaterThan(30);
    for (CommandLine command : commands) {
      assertThat(command.getUsageMessage())
          .contains("Examples:\n  " + command.getCommandSpec().qualifiedName());
    }
  }

  @Test
  void everyExampleIsACallThatItsCommandTakes() {
    for (String example : Examples.all()) {
      String[] words =
          WORD.matcher(example.replaceAll("^secstream | [<>] .*", ""))
              .results()
              .map(MatchResult::group)
              .toArray(String[]::new);

      assertThat(Main.commands().parseArgs(words).hasSubcommand()).as(example).isTrue();
    }
  }

  @Test
  void theVersionNamesTheBackEnd() {
    assertThat(Call.of("--version").expect(0).out().lines())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("back end: " + Backend.active().id());
  }

  @Test
  void bashCompletesCommandsOptionsAndSchemes() throws Exception {
    Files.writeString(directory.resolve("script"), Call.of("completion", "bash").expect(0).out());

    assertThat(completionsOf("secstream keys ro")).containsExactly("rotate");
    assertThat(completionsOf("secstream run app.yaml --rot")).containsExactly("--rotate-every");
    assertThat(completionsOf("secstream explain --additive sa")).containsExactly("sahe");
    assertThat(Call.of("completion", "fish").expect(2).err()).contains("bash or zsh");
  }

  private List<String> completionsOf(String line) throws Exception {
    String typing =
        "source ./script; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
            + " _complete_secstream; printf '%s\\n' \"${COMPREPLY[@]}\"";
    Process bash =
        new ProcessBuilder("bash", "-c", typing, "bash", line)
            .directory(directory.toFile())
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8)
        .lines()
        .map(String::strip)
        .toList();
  }

  private static Stream<CommandLine> commandsUnder(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(HelpTest::commandsUnder));
  }
}
