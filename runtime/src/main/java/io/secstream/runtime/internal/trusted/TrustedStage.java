package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.StateLog;
import io.secstream.runtime.internal.table.TableSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stage that holds keys. {@code keys} is refreshed when a new key set turns up. */
public record TrustedStage(
    Plan plan, Stage stage, TrustedKeySource keys, TableSource tables, ClassLoader classes)
    implements StageDefinition {
  private static final Logger LOG = LoggerFactory.getLogger(TrustedStage.class);

  @Override
  public StageTask newTask(int partition) {
    return new FinishTask(this, partition);
  }

  @Override
  public StateLog newStateLog(int partition) {
    return new SealedJournal(sealer(), numberOf(partition));
  }

  @Override
  public void reportFailure(int partition, String reason, Outbox outbox) {
    ResultOutput output = new ResultOutput(sealer(), this, partition);
    output.fail(reason);
    output.drain(null, outbox);
  }

  /** What a user's code throws here may quote plaintext. */
  @Override
  public String logFailure(String reason, Throwable cause) {
    LOG.error("Stage {} cannot go on: {}", stage.name(), reason, cause);
    return "the trusted stage cannot go on; its own log says why";
  }

  /** A partition's number among those of all trusted stages. */
  int numberOf(int partition) {
    return partition
        + plan.stagesIn(Tier.TRUSTED).stream()
            .takeWhile(other -> !other.name().equals(stage.name()))
            .mapToInt(other -> other.input().partitions())
            .sum();
  }

  private Sealer sealer() {
    return new Sealer(keys.current().sealingKey());
  }
}
