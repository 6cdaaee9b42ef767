package io.secstream.runtime.internal.storm;

import static java.util.Objects.requireNonNull;

import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.PartitionRunner;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.OutageException;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** Runs a stage's fused operators for the partitions that it is sent. It emits no tuples. */
final class StageBolt extends BaseRichBolt {
  private final KafkaAccess kafka;
  private final StageFactory factory;
  private final String stage;
  private final @Nullable URL appJar;
  private transient @Nullable Running running;

  private transient @Nullable StageDefinition definition;

  private record Running(
      OutputCollector collector,
      KafkaAccess kafka,
      ClassLoader classes,
      Map<Integer, PartitionRunner> runners) {}

  StageBolt(KafkaAccess kafka, StageFactory factory, String stage, @Nullable URL appJar) {
    this.kafka = kafka;
    this.factory = factory;
    this.stage = stage;
    this.appJar = appJar;
  }

  @Override
  public void prepare(
      Map<String, Object> config, TopologyContext context, OutputCollector collector) {
    ClassLoader own = StageBolt.class.getClassLoader();
    ClassLoader classes = appJar == null ? own : new URLClassLoader(new URL[] {appJar}, own);
    running = new Running(collector, factory.kafka(kafka), classes, new HashMap<>());
  }

  @Override
  public void execute(Tuple tuple) {
    Running now = requireNonNull(running);
    StageDefinition opened;
    try {
      opened = open(now);
    } catch (OutageException | StageException e) {
      // Thrown on, it would end the worker, and with it any stage that has its keys already.
      now.collector().reportError(new StageException(String.valueOf(e.getMessage())));
      now.collector().fail(tuple);
      return;
    }
    Batch batch = new Batch(tuple.getBinary(0));
    PartitionRunner runner =
        now.runners()
            .computeIfAbsent(
                batch.partition(),
                partition ->
                    new PartitionRunner(
                        now.kafka(),
                        opened,
                        partition,
                        error -> now.collector().reportError(new StageException(error))));
    if (runner.offer(batch)) {
      now.collector().ack(tuple);
    } else {
      now.collector().fail(tuple);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  @Override
  public void cleanup() {
    if (running != null) {
      running.runners().values().forEach(PartitionRunner::close);
    }
  }

  private StageDefinition open(Running now) {
    if (definition == null) {
      definition = factory.open(stage, now.kafka(), now.classes());
    }
    return definition;
  }
}
