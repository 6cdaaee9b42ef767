package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.command.TypedDuration;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.RotateRequest;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "rotate",
    description = "Gives groups new keys while the stream runs, now or on a schedule.")
final class RotateCommand implements Callable<Integer> {
  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;
  @Mixin private WaitOption wait;

  @Parameters(paramLabel = "GROUP", description = "The groups; by default, all groups and scopes.")
  private List<String> groups = List.of();

  @Option(
      names = "--all",
      description = "All groups and scopes. A schedule then also holds for later ones.")
  private boolean all;

  @Option(
      names = "--every",
      paramLabel = "SPAN",
      description = "Sets a schedule, such as 30d, in place of rotating now. 'never' ends it.")
  private @Nullable String every;

  @Override
  public Integer call() throws InterruptedException {
    if (all && !groups.isEmpty()) {
      throw new UsageException("give either groups or --all");
    }
    RotateRequest.Builder request =
        RotateRequest.newBuilder().setApp(app.name()).addAllGroups(groups);
    if (every != null) {
      try {
        request.setEveryMillis(
            every.equals("never") ? 0 : Math.max(1, TypedDuration.parse(every).toMillis()));
      } catch (TypeConversionException e) {
        throw new UsageException("--every: " + e.getMessage() + ", or never");
      }
    }
    return operator.conclude(operator.call(Route.ROTATE, request.build()), wait.span());
  }
}
