# The game of tests/consumer, built by Meson. It may find carom only through pkg-config.
project('game', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

carom = dependency('carom', version: '>=1.1', method: 'pkg-config')
executable('game', 'main.cpp', 'level.cpp', dependencies: carom)
