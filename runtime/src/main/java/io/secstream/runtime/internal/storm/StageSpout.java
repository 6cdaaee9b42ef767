package io.secstream.runtime.internal.storm;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.BatchSource;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.stage.Batch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a stage's input and sends each partition's batches to the one bolt task that runs it.
 *
 * <p>Acks only limit how much is in flight. Exactness rests on the bolt, which refuses a batch that
 * does not follow on from its state; the spout then goes back to the last commit.
 */
final class StageSpout extends BaseRichSpout {
  private static final Logger LOG = LoggerFactory.getLogger(StageSpout.class);
  private static final Duration POLL = Duration.ofMillis(50);

  /** Empty batches let a quiet bolt commit, and show a restarted one what it has missed. */
  private static final Duration HEARTBEAT = Duration.ofMillis(250);

  /** {@code round} counts rewinds, so that the other batches in flight cause no more of them. */
  private record BatchId(int partition, long round) {}

  private static final class Lane {
    long round;
    boolean mustRewind = true;
    long nextHeartbeatNanos = System.nanoTime();
  }

  private final KafkaAccess kafka;
  private final StageFactory factory;
  private final String app;
  private final String stage;
  private final String topic;
  private final int partitions;
  private final String bolt;
  private transient @Nullable Running running;

  private record Running(
      SpoutOutputCollector collector,
      BatchSource source,
      List<Integer> boltTasks,
      Map<Integer, Lane> lanes) {}

  StageSpout(KafkaAccess kafka, StageFactory factory, String app, Stage stage, String bolt) {
    this.kafka = kafka;
    this.factory = factory;
    this.app = app;
    this.stage = stage.name();
    this.topic = stage.input().name();
    this.partitions = stage.input().partitions();
    this.bolt = bolt;
  }

  @Override
  public void open(
      Map<String, Object> config, TopologyContext context, SpoutOutputCollector collector) {
    int tasks = context.getComponentTasks(context.getThisComponentId()).size();
    Map<Integer, Lane> lanes = new TreeMap<>();
    for (int partition = context.getThisTaskIndex(); partition < partitions; partition += tasks) {
      lanes.put(partition, new Lane());
    }
    BatchSource source =
        new BatchSource(
            factory.kafka(kafka),
            app,
            stage,
            new Topic(topic, partitions),
            List.copyOf(lanes.keySet()));
    running =
        new Running(
            collector, source, context.getComponentTasks(bolt).stream().sorted().toList(), lanes);
  }

  @Override
  public void nextTuple() {
    Running now = requireNonNull(running);
    try {
      if (!rewindWhereNeeded(now)) {
        return;
      }
      now.source().poll(POLL).forEach(batch -> emit(now, batch));
      now.lanes()
          .forEach(
              (partition, lane) -> {
                if (System.nanoTime() - lane.nextHeartbeatNanos >= 0) {
                  emit(now, now.source().emptyBatch(partition));
                }
              });
    } catch (RetriableException e) {
      LOG.warn("Stage {} cannot reach Kafka and will try again", stage, e);
    }
  }

  @Override
  public void fail(Object id) {
    BatchId batch = (BatchId) id;
    Lane lane = requireNonNull(requireNonNull(running).lanes().get(batch.partition()));
    if (batch.round() == lane.round) {
      lane.round++;
      lane.mustRewind = true;
      lane.nextHeartbeatNanos = System.nanoTime() + HEARTBEAT.toNanos();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(/* direct= */ true, new Fields("batch"));
  }

  @Override
  public void close() {
    if (running != null) {
      running.source().close();
    }
  }

  /**
   * Returns false while a rewind waits, which keeps a failing bolt from being fed in a tight loop.
   */
  private static boolean rewindWhereNeeded(Running now) {
    for (Map.Entry<Integer, Lane> entry : now.lanes().entrySet()) {
      Lane lane = entry.getValue();
      if (lane.mustRewind) {
        if (System.nanoTime() - lane.nextHeartbeatNanos < 0) {
          return false;
        }
        now.source().rewind(entry.getKey());
        lane.mustRewind = false;
      }
    }
    return true;
  }

  private static void emit(Running now, Batch batch) {
    Lane lane = requireNonNull(now.lanes().get(batch.partition()));
    lane.nextHeartbeatNanos = System.nanoTime() + HEARTBEAT.toNanos();
    int task = now.boltTasks().get(batch.partition() % now.boltTasks().size());
    now.collector()
        .emitDirect(
            task, new Values((Object) batch.frame()), new BatchId(batch.partition(), lane.round));
  }
}
