if not for_wheel
  python_option = get_option('python').require(yajl.found(), error_message: 'it needs what the command needs')
  python = import('python').find_installation(pure: false, required: python_option)
endif
have_python = python.found() and python.dependency(required: for_wheel ? true : python_option).found()
if not have_python
  subdir_done()
endif

native_sources = files('native/arrow.c', 'native/batch.c', 'native/call.c', 'native/cursor.c', 'native/module.c')
subdir('cti')
