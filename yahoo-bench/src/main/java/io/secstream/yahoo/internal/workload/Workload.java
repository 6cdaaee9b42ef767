package io.secstream.yahoo.internal.workload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The campaigns, their ads, and the pool from which events are drawn.
 *
 * @param campaignOfAd in the order of the campaigns
 * @param pool each ad with each type of event equally often, so a draw is uniform in both
 */
public record Workload(
    List<String> campaigns, Map<String, String> campaignOfAd, List<AdEvent> pool) {
  public static final int USERS = 100;

  /** How often every contestant writes the windows that have changed. */
  public static final Duration WRITE_PERIOD = Duration.ofSeconds(1);

  private static final int CAMPAIGNS = 100;
  private static final int ADS_PER_CAMPAIGN = 10;
  private static final int PAGES = 100;
  private static final int EVENTS_PER_AD_AND_TYPE = 4;
  private static final long SEED = 1;

  public static Workload generate() {
    SplittableRandom random = new SplittableRandom(SEED);
    List<String> campaigns = ids(CAMPAIGNS, random);
    List<String> users = ids(USERS, random);
    List<String> pages = ids(PAGES, random);
    Map<String, String> campaignOfAd = new LinkedHashMap<>();
    List<AdEvent> pool = new ArrayList<>();
    for (int campaign = 0; campaign < CAMPAIGNS; campaign++) {
      for (String ad : ids(ADS_PER_CAMPAIGN, random)) {
        campaignOfAd.put(ad, campaigns.get(campaign));
        for (String type : AdEvent.EVENT_TYPES) {
          for (int i = 0; i < EVENTS_PER_AD_AND_TYPE; i++) {
            int user = random.nextInt(USERS);
            String page = pages.get(random.nextInt(PAGES));
            String adType = AdEvent.AD_TYPES.get(random.nextInt(AdEvent.AD_TYPES.size()));
            pool.add(
                new AdEvent(user, users.get(user), page, ad, adType, type, "1.2.3.4", campaign));
          }
        }
      }
    }
    return new Workload(campaigns, campaignOfAd, pool);
  }

  /**
   * How far a campaign's clock is ahead. The leads are spread evenly over the write period, and so
   * are the moments at which the campaigns' windows end: whatever the phase of a contestant's
   * writes, one window meets it at every phase.
   */
  public long leadMillis(int campaign) {
    return campaign * WRITE_PERIOD.toMillis() / campaigns.size();
  }

  private static List<String> ids(int count, SplittableRandom random) {
    return Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()).toString())
        .limit(count)
        .toList();
  }
}
