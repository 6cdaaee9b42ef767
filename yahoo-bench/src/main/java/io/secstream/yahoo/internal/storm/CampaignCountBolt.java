package io.secstream.yahoo.internal.storm;

import static java.util.Objects.requireNonNull;

import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.workload.CampaignWindow;
import io.secstream.yahoo.internal.workload.Workload;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/**
 * Finds each view's campaign through a cache of Redis, counts, and writes the counts at each tick.
 */
final class CampaignCountBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1;

  private final URI adsRedis;
  private final URI countsRedis;
  private final long windowMillis;
  private final HashMap<String, String> campaignOfAd = new HashMap<>();
  private final HashMap<CampaignWindow, Long> unwritten = new HashMap<>();
  private transient @Nullable Jedis ads;
  private transient @Nullable RedisCounts counts;

  CampaignCountBolt(URI adsRedis, URI countsRedis, Duration window) {
    this.adsRedis = adsRedis;
    this.countsRedis = countsRedis;
    this.windowMillis = window.toMillis();
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context) {
    ads = new Jedis(adsRedis);
    counts = new RedisCounts(countsRedis);
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    if (TupleUtils.isTick(tuple)) {
      requireNonNull(counts).add(unwritten);
      unwritten.clear();
      return;
    }
    String campaign =
        campaignOfAd.computeIfAbsent(tuple.getString(0), ad -> requireNonNull(ads).get(ad));
    long time = tuple.getLong(1);
    unwritten.merge(new CampaignWindow(campaign, time - time % windowMillis), 1L, Long::sum);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, Workload.WRITE_PERIOD.toSeconds());
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  @Override
  public void cleanup() {
    if (ads != null && counts != null) {
      ads.close();
      counts.close();
    }
  }
}
