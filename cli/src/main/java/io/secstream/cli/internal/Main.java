package io.secstream.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.command.BenchCommand;
import io.secstream.cli.internal.command.DemoCommand;
import io.secstream.cli.internal.command.ExplainCommand;
import io.secstream.cli.internal.command.RunCommand;
import io.secstream.cli.internal.console.ExitStatus;
import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.intake.UnreadableInputException;
import io.secstream.cli.internal.output.TextTable;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.crypto.BackendUnavailableException;
import io.secstream.runtime.internal.stage.StageException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Objects;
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
    subcommands = {DemoCommand.class, RunCommand.class, ExplainCommand.class, BenchCommand.class})
public final class Main {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);

  private Main() {}

  public static void main(String[] arguments) {
    // Storm leaves threads behind that would keep the JVM alive.
    System.exit(execute(writerOf(System.out), writerOf(System.err), arguments));
  }

  /** Runs one command, and returns its exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine commands =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setUsageHelpWidth(100)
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

  private static int refuseCall(ParameterException problem, PrintWriter err) {
    printError(problem.getMessage(), err);
    UnmatchedArgumentException.printSuggestions(problem, err);
    err.println("See '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitStatus.REFUSED;
  }

  private static int report(Throwable problem, PrintWriter err) {
    if (problem instanceof UsageException
        || problem instanceof InvalidAppException
        || problem instanceof UnreadableInputException
        || problem instanceof InvalidPathException
        || problem instanceof BackendUnavailableException) {
      printError(problem.getMessage(), err);
      return ExitStatus.REFUSED;
    }
    LOG.error("The command failed", problem);
    boolean explained =
        problem instanceof RunFailedException
            || problem instanceof StageException
            || problem instanceof ClusterException
            || problem instanceof UncheckedIOException;
    printError(explained ? problem.getMessage() : problem.toString(), err);
    return ExitStatus.FAILED;
  }

  /** Messages quote users' files, whose text must not steer the terminal. */
  private static void printError(@Nullable String message, PrintWriter err) {
    ("error: " + message).lines().map(TextTable::printable).forEach(err::println);
  }

  private static PrintWriter writerOf(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, UTF_8), /* autoFlush= */ true);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"secstream " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
