package io.secstream.testkit.internal;

import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.trusted.ResultFeed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** All that a driver's results topic holds, as a reader with one version of the plan sees it. */
final class ResultHistory {
  private record ResultId(long windowStartMillis, List<Value> key) {}

  private static final Comparator<ResultId> BY_WINDOW_AND_KEY =
      Comparator.comparingLong(ResultId::windowStartMillis)
          .thenComparing(ResultId::key, Value.LIST_ORDER);

  private final Plan plan;
  private final MemoryLog log;
  private final ResultFeed feed;
  private final List<Result> results = new ArrayList<>();
  private int recordsRead;

  ResultHistory(Plan plan, TrustedBundle keys, MemoryLog log) {
    this.plan = plan;
    this.log = log;
    this.feed = new ResultFeed(plan, keys.sealingKey());
  }

  /** Reads what has been committed since the last call. */
  void catchUp() {
    List<MemoryLog.Entry> records = log.records(Topic.results(plan.app()).name(), 0);
    while (recordsRead < records.size()) {
      feed.accept(records.get(recordsRead++).value().toByteArray(), results::add);
    }
  }

  ResultFeed feed() {
    return feed;
  }

  List<Result> revisionsOf(String node) {
    return results.stream().filter(result -> result.node().equals(node)).toList();
  }

  /** Throws {@link IllegalStateException} if some row's revisions have a gap or a repeat. */
  List<Result> latestOf(String node) {
    Set<Integer> firstRevisions =
        plan.shapes().stream()
            .filter(shape -> shape.result().equals(node))
            .map(Lineage.Shape::firstRevision)
            .collect(Collectors.toSet());
    Map<ResultId, Result> latest = new TreeMap<>(BY_WINDOW_AND_KEY);
    for (Result result : revisionsOf(node)) {
      Result earlier = latest.put(new ResultId(result.windowStartMillis(), result.key()), result);
      boolean follows = earlier != null && result.revision() == earlier.revision() + 1;
      boolean beginsDefinition =
          firstRevisions.contains(result.revision())
              && (earlier == null || result.revision() > earlier.revision());
      if (!follows && !beginsDefinition) {
        throw new IllegalStateException("a revision was lost or given twice: " + result);
      }
    }
    return latest.values().stream().filter(result -> !result.isWithdrawn()).toList();
  }
}
