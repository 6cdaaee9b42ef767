package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.DestroyRequest;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "destroy",
    description = "Forgets an epoch's keys for good, unless something still needs them.")
final class DestroyCommand implements Callable<Integer> {
  @Mixin private OperatorAccess operator;
  @Mixin private AppOption app;

  @Parameters(index = "0", arity = "0..1", paramLabel = "GROUP", description = "The group.")
  private String group = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "EPOCH",
      description = "The epoch's number.")
  private @Nullable Integer epoch;

  @Option(
      names = "--retired",
      description = "Every epoch and scope key that a later one has replaced.")
  private boolean retired;

  @Option(
      names = "--abandon-late",
      description = "Lets late readings on the side topic become unreadable.")
  private boolean abandonLate;

  @Option(
      names = "--wait",
      paramLabel = "SPAN",
      description = "How long records may take to reach the trusted tier; by default 15s.")
  private Duration wait = Duration.ofSeconds(15);

  @Override
  public Integer call() throws InterruptedException {
    if (retired ? !group.isEmpty() : (epoch == null || group.isEmpty())) {
      throw new UsageException("give either a group and an epoch's number, or --retired");
    }
    DestroyRequest request =
        DestroyRequest.newBuilder()
            .setApp(app.name())
            .setGroup(group)
            .setEpoch(Objects.requireNonNullElse(epoch, 0))
            .setAbandonLate(abandonLate)
            .setPatienceMillis((int) Math.min(wait.toMillis(), Integer.MAX_VALUE))
            .build();
    return operator.conclude(operator.call(Route.DESTROY, request), Duration.ZERO);
  }
}
