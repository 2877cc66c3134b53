/* The workloads that the headline is about: u32 keys from memory. One counter has only the first distribution. */
#pragma once

#define HEADLINE_COUNTERS "1,32,256,4096,60000,262144,1048576,16777216"
#define HEADLINE_DISTRIBUTIONS "uniform,zipf,hot,sorted"
#define HEADLINE_EVENTS 268435456
