"""Build with: python setup.py build_ext --inplace"""

import sievekit
from Cython.Build import cythonize
from setuptools import Extension, setup

setup(ext_modules=cythonize([Extension("reciprocals", ["reciprocals.pyx"], **sievekit.extension_options())]))
