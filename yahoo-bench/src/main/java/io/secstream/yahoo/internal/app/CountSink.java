package io.secstream.yahoo.internal.app;

import io.secstream.cli.internal.results.ResultSink;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.yahoo.internal.redis.RedisCounts;
import io.secstream.yahoo.internal.workload.CampaignWindow;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the app's rows in Yahoo's layout. The benchmark never resumes a delivery, so the bookmark
 * is not stored.
 */
final class CountSink implements ResultSink {
  private final RedisCounts counts;

  CountSink(URI address) {
    counts = new RedisCounts(address);
  }

  @Override
  public String place() {
    return "the trusted Redis";
  }

  @Override
  public Optional<String> bookmark() {
    return Optional.empty();
  }

  @Override
  public void deliver(List<Result> results, String bookmark) {
    Map<CampaignWindow, Long> views = new HashMap<>();
    for (Result row : results) {
      if (row.values().isEmpty()) {
        throw new RunFailedException("the benchmark got a row without a count: " + row);
      }
      String campaign = ((Value.Text) row.values().get(0)).value();
      views.put(
          new CampaignWindow(campaign, row.windowStartMillis()),
          ((Value.Decimal) row.values().get(1)).value().longValueExact());
    }
    counts.set(views);
  }

  @Override
  public void close() {
    counts.close();
  }
}
