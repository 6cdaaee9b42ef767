package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.StateLog;
import io.secstream.runtime.internal.table.TableSource;
import io.secstream.runtime.internal.table.TableStore;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stage in the cloud. It is made of the cloud's copy of the plan, public keys, the ingress key
 * and encrypted tables, and nothing else.
 */
public record CloudStage(
    Plan plan,
    Stage stage,
    PublicKeySource keys,
    Supplier<IngressKey> ingressKey,
    TableSource tables,
    Supplier<TableStore> store,
    ClassLoader classes)
    implements StageDefinition {
  private static final Logger LOG = LoggerFactory.getLogger(CloudStage.class);

  @Override
  public StageTask newTask(int partition) {
    return new IngestTask(this, partition);
  }

  @Override
  public StateLog newStateLog(int partition) {
    return new KeyedChangelog();
  }

  @Override
  public void reportFailure(int partition, String reason, Outbox outbox) {
    Uplink uplink = new Uplink(plan, stage, partition, /* catchingUp= */ false);
    uplink.sendFailure(reason);
    uplink.drain(outbox, records -> records);
  }

  @Override
  public String logFailure(String reason, Throwable cause) {
    LOG.error("Stage {} cannot go on: {}", stage.name(), reason, cause);
    return reason;
  }
}
