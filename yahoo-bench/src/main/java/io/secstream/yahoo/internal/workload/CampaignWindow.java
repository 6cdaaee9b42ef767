package io.secstream.yahoo.internal.workload;

/** What views are counted by. */
public record CampaignWindow(String campaign, long startMillis) {}
