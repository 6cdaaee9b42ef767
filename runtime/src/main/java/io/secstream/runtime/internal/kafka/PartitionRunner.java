package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.OutageException;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.StagePartition;
import io.secstream.runtime.internal.state.ByteKey;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one partition of a stage against Kafka: restores it, feeds it and commits it. After any
 * failure it forgets what was not committed, and starts again from the last commit.
 */
public final class PartitionRunner implements AutoCloseable {
  /**
   * With nothing to send, state is committed this often, which bounds the work redone after a
   * crash.
   */
  private static final Duration CHECKPOINT = Duration.ofSeconds(2);

  /** In a backlog, output waits this long, so that commits do not take the time of catching up. */
  private static final Duration BACKLOG_DELAY = Duration.ofMillis(250);

  /** With many groups a commit is long, so a backlog works this many times as long between two. */
  private static final int WORK_PER_COMMIT = 10;

  private static final Duration LONGEST_DELAY = Duration.ofSeconds(20);

  private static final Duration PAUSE_AFTER_OUTAGE = Duration.ofMillis(500);
  private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(10);

  private record Session(Transactions transactions, StagePartition state) {}

  private final KafkaAccess kafka;
  private final StageDefinition definition;
  private final int partition;
  private final Consumer<String> publicErrors;
  private @Nullable Session session;
  private @Nullable String reportedFault;
  private @Nullable String trouble;
  private long lastCommitNanos;
  private long commitCostNanos;
  private long resumeNanos = System.nanoTime();

  /** {@code publicErrors} is told of failures, in words that the cloud may read. */
  public PartitionRunner(
      KafkaAccess kafka, StageDefinition definition, int partition, Consumer<String> publicErrors) {
    this.kafka = kafka;
    this.definition = definition;
    this.partition = partition;
    this.publicErrors = publicErrors;
  }

  /** Returns false if the batch was not taken; the source must then go back to the last commit. */
  public boolean offer(Batch batch) {
    if (System.nanoTime() - resumeNanos < 0) {
      return false;
    }
    try {
      Session current = session != null ? session : restore();
      if (!current.state().offer(batch)) {
        return false;
      }
      if (current.state().isFull() || isCommitDue(current.state(), batch)) {
        commit(current);
      }
      trouble = null;
      return true;
    } catch (InterruptException e) {
      throw e;
    } catch (RuntimeException e) {
      recover(e);
      return false;
    }
  }

  /** Why the last batch failed, unless one has been taken since. It may quote plaintext. */
  @Nullable String trouble() {
    return trouble;
  }

  @Override
  public void close() {
    if (session != null) {
      session.transactions().close();
      session.state().close();
      session = null;
    }
  }

  private Session restore() {
    Transactions transactions = newTransactions();
    try {
      Topic stateTopic = definition.plan().stateTopic(definition.stage());
      Map<ByteKey, byte[]> stored = TopicReader.latestValues(kafka, stateTopic, partition);
      session = new Session(transactions, new StagePartition(definition, partition, stored));
    } catch (RuntimeException e) {
      transactions.close();
      throw e;
    }
    lastCommitNanos = System.nanoTime();
    // An upgrade may go back in the log, and the source follows only what is committed.
    if (session.state().hasChanges()) {
      commit(session);
    }
    return requireNonNull(session);
  }

  private boolean isCommitDue(StagePartition state, Batch batch) {
    long waitedNanos = System.nanoTime() - lastCommitNanos;
    if (batch.place() == Batch.Place.BACKLOG
        && waitedNanos < Math.min(WORK_PER_COMMIT * commitCostNanos, LONGEST_DELAY.toNanos())) {
      return false;
    }
    boolean maySend =
        batch.place() != Batch.Place.BACKLOG || waitedNanos >= BACKLOG_DELAY.toNanos();
    return state.hasChanges()
        && (waitedNanos >= CHECKPOINT.toNanos() || (maySend && state.hasOutput()));
  }

  private void commit(Session current) {
    long started = System.nanoTime();
    current
        .transactions()
        .commit(current.state()::commit, OptionalLong.of(current.state().position()));
    // Readers take a commit for the end of a failure, so one that returns must be told again.
    reportedFault = null;
    lastCommitNanos = System.nanoTime();
    commitCostNanos = lastCommitNanos - started;
  }

  private void recover(RuntimeException problem) {
    close();
    boolean ours = problem instanceof StageException || problem instanceof FormatException;
    String reason = ours ? String.valueOf(problem.getMessage()) : describe(problem);
    trouble = reason;
    publicErrors.accept(definition.logFailure(reason, problem));
    boolean outage = isOutage(problem);
    if (!outage && !reason.equals(reportedFault)) {
      try (Transactions transactions = newTransactions()) {
        transactions.commit(
            outbox -> definition.reportFailure(partition, reason, outbox), OptionalLong.empty());
        reportedFault = reason;
      } catch (RuntimeException e) {
        publicErrors.accept(definition.logFailure("the failure could not be passed on", e));
      }
    }
    resumeNanos = System.nanoTime() + (outage ? PAUSE_AFTER_OUTAGE : PAUSE_AFTER_FAULT).toNanos();
  }

  private Transactions newTransactions() {
    return new Transactions(kafka, definition.plan(), definition.stage(), partition);
  }

  private String describe(Throwable problem) {
    Throwable cause = problem.getCause();
    return "stage "
        + definition.stage().name()
        + " failed: "
        + problem
        + (cause == null ? "" : " (" + cause + ")");
  }

  /**
   * Whether a server was away or the partition went to another, which a new start mends by itself.
   */
  private static boolean isOutage(@Nullable Throwable problem) {
    return problem != null
        && (problem instanceof RetriableException
            || problem instanceof OutageException
            || problem instanceof ProducerFencedException
            || problem instanceof InvalidProducerEpochException
            || problem instanceof InvalidTxnStateException
            || isOutage(problem.getCause()));
  }
}
