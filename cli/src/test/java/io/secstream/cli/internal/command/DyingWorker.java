package io.secstream.cli.internal.command;

import io.secstream.cli.internal.run.Workspace;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.scheduler.TierScheduler;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;

/** A command whose spout throws, which a stage would do only through a fault of its own. */
final class DyingWorker {
  private DyingWorker() {}

  public static void main(String[] arguments) {
    ProcessEnd.exitAfter(DyingWorker::submitAndWait);
  }

  private static int submitAndWait() {
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout("failing", new FailingSpout());
    Config config = new Config();
    config.put(TierScheduler.TIER_KEY, "cloud");
    Path log = Path.of("storm.log");
    try (Workspace workspace = new Workspace(null)) {
      workspace.startCluster(log, log).storm().submit("dying", config, topology.createTopology());
      new CompletableFuture<Void>().join();
      return ExitStatus.DONE;
    }
  }

  private static final class FailingSpout extends BaseRichSpout {
    @Override
    public void open(
        Map<String, Object> config, TopologyContext context, SpoutOutputCollector collector) {}

    @Override
    public void nextTuple() {
      throw new IllegalStateException("ran dry");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
