package io.secstream.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.command.BenchCommand;
import io.secstream.cli.internal.command.ClusterCommand;
import io.secstream.cli.internal.command.CompletionCommand;
import io.secstream.cli.internal.command.ConsoleCommand;
import io.secstream.cli.internal.command.DemoCommand;
import io.secstream.cli.internal.command.Examples;
import io.secstream.cli.internal.command.ExplainCommand;
import io.secstream.cli.internal.command.GatewayCommand;
import io.secstream.cli.internal.command.InitCommand;
import io.secstream.cli.internal.command.InspectCommand;
import io.secstream.cli.internal.command.PublishCommand;
import io.secstream.cli.internal.command.ReplayCommand;
import io.secstream.cli.internal.command.ResultsCommand;
import io.secstream.cli.internal.command.RunCommand;
import io.secstream.cli.internal.command.StatusCommand;
import io.secstream.cli.internal.command.StopCommand;
import io.secstream.cli.internal.command.SubmitCommand;
import io.secstream.cli.internal.command.TrustedCommand;
import io.secstream.cli.internal.command.TypedDuration;
import io.secstream.cli.internal.command.TypedPath;
import io.secstream.cli.internal.command.UpgradeCommand;
import io.secstream.cli.internal.command.history.HistoryCommand;
import io.secstream.cli.internal.command.keys.KeysCommand;
import io.secstream.cli.internal.command.share.ShareCommand;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.intake.UnreadableInputException;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.crypto.Backend;
import io.secstream.crypto.BackendUnavailableException;
import io.secstream.keymanager.internal.store.KeyStoreException;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.runtime.internal.stage.StageException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code secstream} command. */
@Command(
    name = "secstream",
    description = "Continuous queries on Storm and Kafka over data that the cloud cannot read.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:failed",
      "2:a wrong call, app or unreadable file; nothing was sent",
      "3:done, but rows were rejected"
    },
    subcommands = {
      DemoCommand.class,
      InitCommand.class,
      RunCommand.class,
      ExplainCommand.class,
      SubmitCommand.class,
      UpgradeCommand.class,
      PublishCommand.class,
      ResultsCommand.class,
      StatusCommand.class,
      ConsoleCommand.class,
      StopCommand.class,
      TrustedCommand.class,
      GatewayCommand.class,
      InspectCommand.class,
      ReplayCommand.class,
      HistoryCommand.class,
      KeysCommand.class,
      ShareCommand.class,
      ClusterCommand.class,
      BenchCommand.class,
      CompletionCommand.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);

  private Main() {}

  public static void main(String[] arguments) {
    // Storm leaves threads behind that would keep the JVM alive.
    ProcessEnd.exitAfter(() -> execute(writerOf(System.out), writerOf(System.err), arguments));
  }

  /** Runs one command, and returns its exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine commands =
        commands()
            .setOut(out)
            .setErr(err)
            .setParameterExceptionHandler((problem, all) -> refuseCall(problem, err))
            .setExecutionExceptionHandler((problem, command, parsed) -> report(problem, err));
    try {
      if (arguments.length == 0) {
        commands.usage(err);
        return ExitStatus.REFUSED;
      }
      return commands.execute(arguments);
    } catch (LinkageError | AssertionError | StackOverflowError e) {
      return report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** All commands, with their options and help. */
  public static CommandLine commands() {
    CommandLine commands =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .registerConverter(Path.class, TypedPath::parse)
            .registerConverter(Duration.class, TypedDuration::parse)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100);
    Examples.addTo(commands);
    return commands;
  }

  private static int refuseCall(ParameterException problem, PrintWriter err) {
    if (problem instanceof UnmatchedArgumentException stray && !stray.isUnknownOption()) {
      printError(describeStray(stray.getUnmatched().get(0), problem.getCommandLine()), err);
    } else {
      printError(problem.getMessage(), err);
      UnmatchedArgumentException.printSuggestions(problem, err);
    }
    err.println("See '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.REFUSED;
  }

  private static String describeStray(String word, CommandLine command) {
    Set<String> commands = command.getSubcommands().keySet();
    return commands.isEmpty()
        ? "'%s' belongs to no option; give each value its own option, and quote a path with spaces"
            .formatted(word)
        : "there is no command '" + word + "'; " + Mends.choose(word, commands);
  }

  private static int report(Throwable problem, PrintWriter err) {
    if (ProcessEnd.isUnderWay()) {
      return ExitStatus.FAILED;
    }
    if (problem instanceof UsageException
        || problem instanceof InvalidAppException
        || problem instanceof UnreadableInputException
        || problem instanceof InvalidPathException
        || problem instanceof BackendUnavailableException
        || problem instanceof KeyStoreException
        || (problem instanceof KeyServiceException refusal && refusal.isWrongCall())
        || (problem instanceof HistoryException denial && denial.isWrongCall())) {
      printError(problem.getMessage(), err);
      return ExitStatus.REFUSED;
    }
    LOG.error("The command failed", problem);
    boolean explained =
        problem instanceof RunFailedException
            || problem instanceof StageException
            || problem instanceof FormatException
            || problem instanceof ClusterException
            || problem instanceof KeyServiceException
            || problem instanceof HistoryException
            || problem instanceof KafkaException
            || problem instanceof UncheckedIOException;
    printError(explained ? problem.getMessage() : "unexpected failure: " + problem, err);
    return ExitStatus.FAILED;
  }

  /** Messages quote users' files, whose text must not steer the terminal. */
  private static void printError(@Nullable String message, PrintWriter err) {
    ("error: " + message).lines().map(TerminalText::printable).forEach(err::println);
  }

  private static PrintWriter writerOf(OutputStream stream) {
    return new PrintWriter(stream, /* autoFlush= */ true, UTF_8);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {
        "secstream " + Objects.requireNonNullElse(version, "(not packaged)"),
        "back end: " + backEnd()
      };
    }

    private static String backEnd() {
      try {
        Backend active = Backend.active();
        return active.id() + (active.constantTime() ? "" : ", which is not constant-time");
      } catch (BackendUnavailableException e) {
        return "none. " + e.getMessage();
      }
    }
  }
}
