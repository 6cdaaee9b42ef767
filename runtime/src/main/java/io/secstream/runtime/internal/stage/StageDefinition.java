package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;

/** All that an engine needs to run one stage. Each tier has its own kind. */
public interface StageDefinition {
  Plan plan();

  Stage stage();

  StageTask newTask(int partition);

  StateLog newStateLog(int partition);

  /** Tells the stages downstream, and so the user, why a partition cannot go on. */
  void reportFailure(int partition, String reason, Outbox outbox);

  /** Logs a failure in this tier's log, and returns as much of it as the cloud may read. */
  String logFailure(String reason, Throwable cause);
}
